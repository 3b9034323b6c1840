"""What Dask needs in order to use our arrays as chunks. Only Dask and `glarray.dask` import it."""
