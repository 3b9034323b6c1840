"""Flushing, caches, memory, limits and faults, on a device."""
