"""What ties `ndarray` and NumPy's protocols to the routines."""
