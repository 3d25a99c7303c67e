"""The models that rank genes."""
