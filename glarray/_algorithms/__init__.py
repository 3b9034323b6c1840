"""Sort, matmul, FFT and the factorizations: portable forms, and tuned kernels for the hot ones."""
