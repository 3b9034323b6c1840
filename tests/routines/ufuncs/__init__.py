"""What every ufunc can do."""
