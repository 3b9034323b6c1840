"""NumPy's names beyond the standard, composed from it so that they fuse."""
