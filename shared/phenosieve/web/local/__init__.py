"""Jobs run and kept on this machine."""
