"""Fourier transforms: the functions, their portable form and custom kernels."""
