"""The array's state, views and indexing, and recording the primitives. It knows no routine."""
