"""Views with strides of the user's choosing, for `lib.stride_tricks`."""

from contextlib import suppress

from glarray._array import views
from glarray._array.core import WRITABLE, ndarray
from glarray._graph.layout import dense_strides
from glarray._routines.arguments import ArrayLike, Axes, ShapeLike, as_axis, as_integers, as_shape
from glarray._routines.creation.from_data import asarray


def as_strided(
    x: ArrayLike,
    shape: ShapeLike | None = None,
    strides: ShapeLike | None = None,
    subok: bool = False,
    writeable: bool = True,
) -> ndarray:
    """A view of an array's memory with any shape and strides.

    Parameters
    ----------
    x : array_like
        The view starts at its first element.
    shape : sequence of int, optional
        The view's shape; that of `x` by default.
    strides : sequence of int, optional
        The step along each axis in bytes, a multiple of the item size. By default, C order if `x`
        is C-contiguous, and otherwise the strides of `x`.
    subok : bool
        Has no effect, since `ndarray` has no subclasses.
    writeable : bool, default True
        False makes the view read-only.

    Returns
    -------
    ndarray
        A view with the dtype of `x`.

    Notes
    -----
    Unlike NumPy's, a view that would reach outside the memory raises `ValueError`, and one that may
    repeat an element is always read-only, since writes to it would race.
    """
    x = asarray(x)
    extents = x.shape if shape is None else as_shape(shape)
    if strides is None:
        steps = dense_strides(extents) if x._layout.contiguous else x._layout.strides
    elif any(stride % x.itemsize for stride in as_integers(strides)):
        raise ValueError(f"the strides {strides} are not all multiples of {x.itemsize} bytes")
    else:
        steps = tuple(stride // x.itemsize for stride in as_integers(strides))
    if len(steps) != len(extents):
        raise ValueError("mismatch in length of strides and shape")
    reaches = [(extent - 1) * step for extent, step in zip(extents, steps, strict=True)]
    first = x._offset + sum(reach for reach in reaches if reach < 0)
    last = x._offset + sum(reach for reach in reaches if reach > 0)
    capacity = x._storage.node.signature.result.nbytes // x.itemsize
    if 0 not in extents and (first < 0 or last >= capacity or not x.size):
        raise ValueError(f"this view would reach from element {first} to {last} of {capacity}")
    view = views.view(x, x._layout.restrided(extents, steps), x._offset, read_only=True)
    with suppress(ValueError):  # writes to repeated elements would race
        view.flags.writeable = writeable and x._access == WRITABLE
    return view


def sliding_window_view(
    x: ArrayLike,
    window_shape: ShapeLike,
    axis: Axes | None = None,
    *,
    subok: bool = False,
    writeable: bool = False,
) -> ndarray:
    """A view of every position of a window that slides over an array.

    Parameters
    ----------
    x : array_like
        The array to slide over.
    window_shape : int or sequence of int
        The window's length along each axis in `axis`, at most the array's own.
    axis : int or sequence of int, optional
        The axes to slide along; all by default.
    subok : bool
        Has no effect, since `ndarray` has no subclasses.
    writeable : bool, default False
        Whether the view can be written to.

    Returns
    -------
    ndarray
        A view. Its first axes are those of `x` and say where the window starts; the window's own
        axes come last.

    Notes
    -----
    Unlike NumPy's, `writeable=True` raises `ValueError` if the windows overlap.

    Examples
    --------
    >>> np.lib.stride_tricks.sliding_window_view(np.arange(4), 2).tolist()
    [[0, 1], [1, 2], [2, 3]]
    """
    x, windows = asarray(x), as_shape(window_shape)
    axes = range(x.ndim) if axis is None else [as_axis(a, x.ndim) for a in as_integers(axis)]
    if len(windows) != len(axes):
        raise ValueError(f"window_shape has {len(windows)} lengths, for {len(axes)} axes")
    shape = list(x.shape)
    for a, window in zip(axes, windows, strict=True):
        if window > shape[a]:
            raise ValueError("window shape cannot be larger than input array shape")
        shape[a] -= window - 1
    strides = x.strides + tuple(x.strides[a] for a in axes)
    view = as_strided(x, (*shape, *windows), strides, writeable=writeable)
    if writeable and not view.flags.writeable:
        raise ValueError("windows cannot be writeable if they overlap or the array is read-only")
    return view
