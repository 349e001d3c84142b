"""Layouts: trees, networks, maps and plots as marks, ready for any painter."""
