"""Trains the default model."""
