"""Random numbers: the stream of bits, the distributions, and the two kinds of generator."""
