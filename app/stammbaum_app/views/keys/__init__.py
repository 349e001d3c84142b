"""Finding commands, and changing their keys."""
