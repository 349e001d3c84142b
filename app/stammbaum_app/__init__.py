"""The Stammbaum window."""
