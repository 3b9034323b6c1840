"""Measurements of speed, memory and accuracy. Each is run with `python -m benchmarks.NAME`."""
