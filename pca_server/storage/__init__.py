"""Uploads and caches in the data folder."""
