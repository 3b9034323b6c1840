"""Driver dialects, and devices that lack a feature."""
