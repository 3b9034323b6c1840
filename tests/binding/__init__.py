"""The array's operators, and NumPy's protocols."""
