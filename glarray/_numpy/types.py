"""NumPy's constants, scalar types and questions about types."""

__all__: list[str] = []
