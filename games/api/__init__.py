"""The REST API: each view parses, calls a service and renders."""
