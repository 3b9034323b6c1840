"""Set functions."""
