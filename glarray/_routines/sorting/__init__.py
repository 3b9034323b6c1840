"""Sorting, searching and counting: the functions, their portable forms and custom kernels."""
