"""The views in which words are coded and edited."""
