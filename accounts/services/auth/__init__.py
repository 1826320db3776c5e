"""Signing in: passwords, OpenID, and each device's token."""
