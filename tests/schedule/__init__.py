"""The scheduler. These need no device."""
