"""Measures Stich beside its peers, in one run on one machine."""
