"""All that is not ordinary Dash. docs/architecture.md gives the measured reason for each part."""
