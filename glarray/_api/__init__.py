"""The Array API standard, a module for each section: validate, promote, record."""
