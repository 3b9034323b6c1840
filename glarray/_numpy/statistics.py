"""NumPy's order statistics, averages and correlations."""

__all__: list[str] = []
