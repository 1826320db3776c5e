"""Carry out each of the admin's forms once, however often a browser sends it."""
