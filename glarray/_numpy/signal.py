"""Convolution, interpolation, gradients and windows."""

__all__: list[str] = []
