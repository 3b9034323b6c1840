"""The random stream and the distributions."""
