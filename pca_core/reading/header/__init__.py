"""Which lines at the top of a file are titles, names, units and data."""
