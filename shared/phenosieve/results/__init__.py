"""The result and the files that present it."""
