"""What people run: the `eigenlens` command."""
