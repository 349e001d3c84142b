"""Numba functions: arrays in, arrays out, and never more than about 50 ms a call."""
