"""The functions that make indices, and that read and write by them."""
