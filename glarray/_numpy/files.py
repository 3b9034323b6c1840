"""Reading, writing and printing, each by one call to NumPy."""

__all__: list[str] = []
