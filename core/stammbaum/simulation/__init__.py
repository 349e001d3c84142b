"""Data drawn from a known history."""
