"""What surrounds every tab: the header, the sidebar, questions and the status line."""
