"""Users' kernels, graphics, Dask and other libraries."""
