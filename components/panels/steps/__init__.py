"""The Steps tab: PCA one step at a time, as linked views and as an animation."""
