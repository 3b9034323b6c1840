"""NPBench's NumPy kernels, unchanged, with `numpy` swapped for another library."""
