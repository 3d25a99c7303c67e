"""The five stages, and the runner that calls them on one machine."""
