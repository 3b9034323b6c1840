"""Array manipulation. Each function returns a view wherever NumPy does."""
