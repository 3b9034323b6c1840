"""Views with strides of your choosing."""

from glarray import _naming
from glarray._routines.indexing.stride_tricks import as_strided, sliding_window_view

__all__ = ["as_strided", "sliding_window_view"]

_naming.publish(__name__, list(globals().values()))
