"""Reviewing suggested cognates."""
