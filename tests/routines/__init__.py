"""The array functions, by subject. The tests at this level cover every subject."""
