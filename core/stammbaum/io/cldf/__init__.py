"""CLDF wordlists and structure datasets."""
