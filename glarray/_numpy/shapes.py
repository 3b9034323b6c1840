"""NumPy's functions that join, split and rearrange arrays."""

__all__: list[str] = []
