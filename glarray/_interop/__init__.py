"""Where arrays meet the user's own shaders and GL objects."""
