"""The Lessons tab, and the bar that leads through a lesson."""
