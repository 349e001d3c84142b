"""Icons and the example wordlist."""
