"""Principal component analysis itself."""
