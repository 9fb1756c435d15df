"""What each column is for, and which way round a table lies."""
