"""Histories over attested languages by minimum message length (Ooi & Dowe 2005)."""
