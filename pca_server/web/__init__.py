"""The HTTP routes, and what holds for every request."""
