"""Data types, errors and the run context."""
