"""Reference data: an immutable folder of arrays, versioned by its content."""
