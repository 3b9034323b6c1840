"""`elementwise`: a GLSL snippet as an array function."""

import re
from collections import Counter
from typing import Any

import numpy as np

from glarray._array import convert, primitives, views, writes
from glarray._array.core import ndarray
from glarray._engine.device import Device
from glarray._graph.dtypes import SUPPORTED, DType, as_dtype, defaulted
from glarray._graph.functions import Function
from glarray._graph.layout import broadcast_shapes, dense
from glarray._graph.ops import CONSTANT, map_op
from glarray._interop.arguments import operand
from glarray._interop.declarations import tidied, without_comments
from glarray._interop.snippets import Snippet, define_functions

__all__ = ["elementwise"]

_GLSL_NAMES = {"float": "float32", "double": "float64", "int": "int32", "uint": "uint32"}
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_PLACEHOLDER = re.compile(r"[A-Z]")

# Each parameter's dtype, or the letter that stands for it.
_Declared = dict[str, DType | str]


class elementwise:
    """A function that runs a GLSL snippet on each element, and broadcasts and fuses.

    Parameters
    ----------
    inputs, outputs : str
        Declarations such as "float32 x, int32 n". A type is a dtype's name, one of GLSL's `float`,
        `double`, `int` and `uint`, or a capital letter that takes the real dtype of its arguments.
    operation : str
        GLSL statements that set every output. They cannot use the `gl_` variables.
    name : str
        An ASCII identifier, which shows in errors and in `explain`.
    preamble : str
        GLSL functions and constants for the operation.

    Examples
    --------
    >>> gap = np.elementwise("float32 x, float32 y", "float32 z", "z = (x - y) * (x - y);")
    >>> gap([1, 5], 2)
    array([1., 9.], dtype=float32)
    """

    __module__ = "glarray"

    def __init__(
        self,
        inputs: str,
        outputs: str,
        operation: str,
        name: str = "elementwise",
        *,
        preamble: str = "",
    ) -> None:
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise ValueError(f"a kernel's name has to be an ASCII identifier, not {name!r}")
        self.__name__ = name
        self._operation = tidied(operation, "the operation")
        self._preamble = tidied(preamble, "the preamble")
        ins, outs = _parameters(inputs, "inputs"), _parameters(outputs, "outputs")
        self._inputs: _Declared = dict(ins)
        self._outputs: _Declared = dict(outs)
        self._letters = sorted({kind for _, kind in ins if isinstance(kind, str)})
        names = Counter([*self._letters, *(parameter for parameter, _ in ins + outs)])
        if repeated := [parameter for parameter, count in names.items() if count > 1]:
            raise ValueError(f"{name} declares {repeated[0]!r} twice")
        for parameter, kind in outs:
            if isinstance(kind, str) and kind not in self._letters:
                raise ValueError(f"the output {parameter!r} has the type {kind}, but no input does")
        code = without_comments(f"{self._preamble}\n{self._operation}")
        if built_in := re.search(r"\bgl_\w+", code):
            raise ValueError(f"a snippet cannot use {built_in[0]}; pass an arange for positions")
        self._ops: dict[tuple[Any, ...], list[Function]] = {}

    def __repr__(self) -> str:
        return f"<glarray.elementwise {self.__name__}({', '.join(self._inputs)})>"

    def __call__(self, *arguments: Any, out: Any = None) -> Any:
        """Apply the snippet to each element.

        Parameters
        ----------
        *arguments : array_like
            A value for each input, and perhaps then an array for each output. They broadcast.
        out : ndarray or tuple of ndarray, optional
            Another way to give the arrays for the outputs.

        Returns
        -------
        ndarray or tuple of ndarray
            The output, or all of them if there are several.
        """
        values, targets = self._split(arguments, out)
        device = convert.device_of(*values, *targets)
        letters = {letter: self._resolve(letter, values, device) for letter in self._letters}
        takes, gives = (
            {name: letters[kind] if isinstance(kind, str) else kind for name, kind in side.items()}
            for side in (self._inputs, self._outputs)
        )
        operands = [operand(n, v, takes[n], device) for n, v in zip(takes, values, strict=True)]
        self._check_bindings(operands, device)
        shape = broadcast_shapes(*(x.shape for x in (*operands, *targets)))
        for target, dtype in zip(targets, gives.values(), strict=False):
            self._check_target(target, shape, dtype, device)
        key = device, *letters.values()
        if key not in self._ops:
            sides = (tuple(side.items()) for side in (takes, gives, letters))
            snippet = Snippet(self.__name__, self._preamble, self._operation, *sides)
            self._ops[key] = define_functions(snippet, device)
        spread, dtypes = [views.broadcast(x, shape) for x in operands], tuple(takes.values())
        results = [
            primitives.derive(map_op(op, dtypes), dense(device, dtype, shape), spread)
            for op, dtype in zip(self._ops[key], gives.values(), strict=True)
        ]
        for target, result in zip(targets, results, strict=False):
            writes.deliver(self.__name__, result, target)
        returned = targets or tuple(map(primitives.as_scalar, results))
        return returned if len(returned) > 1 else returned[0]

    def _split(self, arguments: tuple[Any, ...], out: Any) -> tuple[list[Any], tuple[ndarray, ...]]:
        count = len(self._inputs)
        values, targets = arguments[:count], arguments[count:]
        if out is not None:
            targets += out if isinstance(out, tuple) else (out,)
        if len(values) < count or len(targets) not in (0, len(self._outputs)):
            raise TypeError(
                f"{self.__name__} takes the inputs ({', '.join(self._inputs)}) and perhaps the "
                f"outputs ({', '.join(self._outputs)}), but got {len(values + targets)} arguments"
            )
        if not all(isinstance(target, ndarray) for target in targets):
            raise TypeError(f"the outputs of {self.__name__} have to be glarray arrays")
        return list(values), targets

    def _resolve(self, letter: str, values: list[Any], device: Device) -> DType:
        """What NumPy would promote the letter's arguments to. Lists among them become arrays."""
        kinds = []
        for position, kind in enumerate(self._inputs.values()):
            if isinstance(kind, str) and kind == letter:
                value = values[position]
                if not np.isscalar(value):
                    value = values[position] = convert.as_array(value, device)
                kinds.append(value if isinstance(value, int | float) else _dtype_of(value))
        dtype = defaulted(as_dtype(np.result_type(*kinds)), device._float)
        if dtype.kind == "c":
            raise TypeError(f"{letter} cannot be {dtype}, since GLSL's * and / are not complex")
        return dtype

    def _check_bindings(self, operands: list[ndarray], device: Device) -> None:
        count = sum(x._storage.node.signature.op is not CONSTANT for x in operands)
        if count >= device.limits.buffers:
            raise ValueError(
                f"{self.__name__} reads {count} arrays; the limit is {device.limits.buffers - 1}"
            )

    def _check_target(
        self, target: ndarray, shape: tuple[int, ...], dtype: DType, device: Device
    ) -> None:
        """No output is written unless all can be."""
        writes.check_writable(target)
        if target.shape != shape or target.device is not device:
            raise ValueError(
                f"an output of {self.__name__} needs the shape {shape} on {device}, "
                f"not {target.shape} on {target.device}"
            )
        if not np.can_cast(dtype, target.dtype, "same_kind"):
            raise TypeError(f"{self.__name__} gives {dtype}, which cannot go into {target.dtype}")


def _dtype_of(value: Any) -> DType:
    return value.dtype if isinstance(value, ndarray) else np.asarray(value).dtype


def _parameters(text: str, what: str) -> list[tuple[str, DType | str]]:
    dtypes = {dtype.name: dtype for dtype in SUPPORTED}
    parameters: list[tuple[str, DType | str]] = []
    for declaration in tidied(text, f"the list of {what}").split(","):
        words = declaration.split()
        if len(words) != 2 or not _NAME.fullmatch(words[1]):
            raise ValueError(f"{what} are declared like 'float32 x, int32 n', not {text!r}")
        kind, name = _GLSL_NAMES.get(words[0], words[0]), words[1]
        if kind not in dtypes and not _PLACEHOLDER.fullmatch(kind):
            raise TypeError(
                f"{name!r} has the type {kind!r}, which is no capital letter and none of "
                f"{', '.join(dtypes)}"
            )
        parameters.append((name, dtypes.get(kind, kind)))
    return parameters
