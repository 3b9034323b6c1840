"""Linear algebra: the products of the main namespace, and all of `glarray.linalg`."""
