"""Views with strides of your choosing."""

from glarray._numpy.strides import as_strided, sliding_window_view

__all__ = ["as_strided", "sliding_window_view"]
