"""The array type, and recording operations on it."""

# `core` and the modules that it calls refer to each other, so it has to be imported first.
from glarray._array import core as core
