"""Helpers for the database: hand-written SQL, locks and our two backends."""
