"""The `ufunc` class and its methods. Each ufunc itself lies with its subject."""
