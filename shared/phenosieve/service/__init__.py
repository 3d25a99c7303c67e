"""Jobs and the rules for them, wherever they run: on AWS or on this machine."""
