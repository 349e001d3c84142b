"""Getting data in: the preview of a table, and the differences from the project."""
