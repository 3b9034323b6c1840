"""Every array function, by subject, as NumPy's reference groups them."""
