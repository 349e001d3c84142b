"""Background work in threads."""
