"""NumPy's own functions called on our arrays: `__array_ufunc__` and `__array_function__`."""

import inspect
import sys
from collections.abc import Callable, Collection
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from glarray._array import convert, host, maps, primitives
from glarray._array.core import ndarray
from glarray._binding import fallback
from glarray._graph.dtypes import as_dtype

# These read shapes and dtypes alone, which NumPy's code does as well on our arrays as on its own.
_METADATA = {np.shape, np.ndim, np.size, np.iscomplexobj, np.isrealobj, np.common_type}
_WRITE_THEIR_FIRST = {np.copyto, np.fill_diagonal, np.place, np.put, np.put_along_axis, np.putmask}
_OPERANDS = (ndarray, np.ndarray)
_OPERATORS = {
    getattr(np, name): name
    for name in (
        "add subtract multiply divide floor_divide remainder pow bitwise_and bitwise_or "
        "bitwise_xor bitwise_left_shift bitwise_right_shift equal not_equal less less_equal "
        "greater greater_equal"
    ).split()
}


def ufunc(
    namespace: ModuleType,
    function: np.ufunc,
    method: str,
    inputs: tuple[Any, ...],
    options: dict[str, Any],
) -> Any:
    # An operator with a NumPy scalar on its left comes this way, so it is a hot path.
    if not options and method == "__call__" and function in _OPERATORS:
        result = maps.operate(_OPERATORS[function], *inputs)
        if result is not NotImplemented:
            return result
    outs = options.get("out", ())
    for operand in (*inputs, *outs):
        # pandas, xarray and Dask wrap arrays such as ours, so the call is theirs to take apart.
        if not isinstance(operand, _OPERANDS) and hasattr(operand, "__array_ufunc__"):
            return NotImplemented
    name, ours = _counterpart(namespace, function)
    if method != "__call__":
        name, ours = f"{name}.{method}", getattr(ours, method, None)
    if ours is None:
        return fallback.call(name, getattr(function, method), inputs, options)
    if len(outs) == 1:
        options["out"] = outs[0]
    return _call(ours, inputs, options, inputs[:1] if method == "at" else outs)


def function(
    namespace: ModuleType,
    theirs: Any,
    types: Collection[type],
    arguments: tuple[Any, ...],
    keywords: dict[str, Any],
) -> Any:
    if not all(issubclass(kind, _OPERANDS) for kind in types):
        return NotImplemented
    name, ours = _counterpart(namespace, theirs)
    # Matplotlib lines heights up with colours and hatches, which can only meet on the host.
    mixed = name == "numpy.broadcast_arrays" and not all(map(_is_numeric, arguments))
    if mixed or theirs in _METADATA or ours is theirs:
        return theirs._implementation(*arguments, **keywords)
    if ours is None:
        # Without its dispatch, so that an array which we failed to find cannot bring us back here.
        return fallback.call(name, getattr(theirs, "_implementation", theirs), arguments, keywords)
    arguments, keywords = _plain(theirs, arguments, keywords)
    written = arguments[:1] if theirs in _WRITE_THEIR_FIRST else (keywords.get("out"),)
    return _call(ours, arguments, keywords, written)


def _is_numeric(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_numeric, value))
    return (value if isinstance(value, ndarray) else np.asarray(value)).dtype.kind in "biufc"


@cache
def _counterpart(namespace: ModuleType, theirs: Any) -> tuple[str, Any]:
    """The full name of a function of NumPy's or of `scipy.special`, and ours for it or None."""
    name, module = theirs.__name__, getattr(theirs, "__module__", None) or ""
    # SciPy's ufuncs name no module. One of them can only get here if SciPy is loaded.
    if getattr(sys.modules.get("scipy.special"), name, None) is theirs:
        module = "scipy.special"
    elif not module and name == "clip":  # the private ufunc behind NumPy's method
        module = "numpy"
    package, *path = module.split(".")
    ours: Any = namespace if package == "numpy" or module == "scipy.special" else None
    for part in (*path, name):
        # Not `getattr`, which would find the fallback's stand-ins.
        ours = getattr(ours, part) if ours is not None and part in dir(ours) else None
    return f"{module}.{name}".lstrip("."), ours


@cache
def _parameters(theirs: Any) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(theirs).parameters.values())
    except ValueError:  # before NumPy 2.4, the functions that are written in C have no signature
        return []


def _plain(
    theirs: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The same call with the required arguments by position, and those from `out` on by name.

    Our functions have the standard's names for the former. Keywords that repeat NumPy's default
    are left out.
    """
    positional, named = list(arguments), dict(keywords)
    for position, parameter in enumerate(_parameters(theirs)):
        name, default = parameter.name, parameter.default
        if default is parameter.empty:
            if position == len(positional) and name in named:
                positional.append(named.pop(name))
        elif name == "out" and parameter.kind is not parameter.KEYWORD_ONLY:
            rest = zip(_parameters(theirs)[position:], positional[position:], strict=False)
            named |= {later.name: value for later, value in rest}
            del positional[position:]
        if name in named and named[name] is default:
            del named[name]
    return tuple(positional), named


def _call(
    ours: Callable[..., Any], arguments: Any, keywords: dict[str, Any], written: tuple[Any, ...]
) -> Any:
    """Call our function. A NumPy array among those `written` gets a twin on the device."""
    targets = [target for target in written if isinstance(target, np.ndarray)]
    if not targets:
        return ours(*arguments, **keywords)
    if not all(target.flags.writeable for target in targets):
        raise ValueError("output array is read-only")
    device = convert.device_of(*arguments, *keywords.values())
    twins = {
        id(target): host.from_host(target, None, device)
        if "where" in keywords or any(target is argument for argument in arguments)
        else primitives.constant(0, as_dtype(target.dtype), target.shape, device)
        for target in targets
    }
    result = ours(
        *_swapped(twins, arguments), **{key: _swapped(twins, v) for key, v in keywords.items()}
    )
    for target in targets:
        target[...] = host.to_host(twins[id(target)])
    return _swapped({id(twins[id(target)]): target for target in targets}, result)


def _swapped(replacements: dict[int, Any], value: Any) -> Any:
    if type(value) is tuple:
        return tuple(replacements.get(id(item), item) for item in value)
    return replacements.get(id(value), value)
