"""The one place that states the version; the packaging reads it too."""

VERSION = "0.1.0"
