"""The project file, its edits and its undo history."""
