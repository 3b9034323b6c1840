"""The standard's `linalg` extension, and the rest of `numpy.linalg`."""
