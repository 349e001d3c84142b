"""Automatic cognate detection, alignment and scoring."""
