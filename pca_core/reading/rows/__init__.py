"""Which rows are not data."""
