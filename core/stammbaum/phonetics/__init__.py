"""Segments of transcribed words."""
