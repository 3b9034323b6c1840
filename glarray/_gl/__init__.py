"""OpenGL itself: contexts, buffers, programs and dispatch. Nothing else touches GL."""
