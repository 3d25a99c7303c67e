"""`phenosieve evaluate`."""
