"""A job's life on AWS: its record, its files, its workflow and its notification."""
