"""The open project, the selection and the table models."""
