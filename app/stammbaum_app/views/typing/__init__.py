"""Typing the IPA."""
