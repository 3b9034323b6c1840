"""Whole programs, and the command line that runs them."""
