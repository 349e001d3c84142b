"""Painting figures on the screen and into files."""
