"""Which cells are numbers, and which numbers they are."""
