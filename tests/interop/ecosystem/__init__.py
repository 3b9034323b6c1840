"""Other libraries, unchanged, on our arrays."""
