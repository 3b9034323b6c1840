"""The array's state: views, indexing and writes."""
