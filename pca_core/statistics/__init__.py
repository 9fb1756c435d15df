"""What an analyst asks of a fitted PCA. docs/definitions.md states each formula."""
