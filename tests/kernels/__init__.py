"""The shader generator and the GLSL library."""
