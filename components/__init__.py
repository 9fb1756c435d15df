"""The page: `figures` turns results into plots, and `panels` holds layout with its callbacks."""
