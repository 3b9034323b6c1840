"""A shader's text as it is written, and the routines that it has called."""

from collections.abc import Iterator
from contextlib import contextmanager

from glarray._graph.dtypes import BOOL, FLOAT32, UINT32, DType, real_dtype
from glarray._kernels.library import Library
from glarray._kernels.types import WIDENED, glsl_type, suffix

GROUP_INDEX = (
    "gl_WorkGroupID.x + gl_NumWorkGroups.x"
    " * (gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z)"
)


def parameter(position: int) -> str:
    return f"u[{position // 4}].{'xyzw'[position % 4]}"


class Source:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.lines: list[str] = []
        self.routines: set[str] = set()
        self._depth = 0

    def line(self, text: str) -> None:
        self.lines.append("    " * self._depth + text)

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        self.line(f"{opening} {{".lstrip())
        self._depth += 1
        yield
        self._depth -= 1
        self.line("}")

    def call(self, routine: str, *arguments: str) -> str:
        self.routines.add(routine)
        return f"{routine}({', '.join(arguments)})"

    def apply(self, op: str, result: DType, takes: DType, *arguments: str) -> str:
        """An op on arguments of which the last has dtype `takes`."""
        if op == "cast":
            return self._cast(arguments[0], takes, result)
        if op == "bitcast":
            return self.decode(result, self.encode(takes, *arguments))
        name = suffix(takes)
        if f"{op}_{name}" in self.library or name not in WIDENED:
            return self.call(f"{op}_{name}", *arguments)
        return self._narrow(self.call(f"{op}_{WIDENED[name]}", *arguments), result)

    def decode(self, dtype: DType, bits: str) -> str:
        return self.call(f"decode_{suffix(dtype)}", bits)

    def encode(self, dtype: DType, value: str) -> str:
        return self.call(f"encode_{suffix(dtype)}", value)

    def _narrow(self, value: str, dtype: DType) -> str:
        return self.call(f"narrow_{suffix(dtype)}", value) if suffix(dtype) in WIDENED else value

    def _cast(self, value: str, source: DType, target: DType) -> str:
        if source == target:
            return value
        if target == BOOL:
            return self.apply("nonzero", BOOL, source, value)
        if source == BOOL:
            # NVIDIA takes `uint(flag)` through a float if anything precise uses it.
            if target == FLOAT32:
                return self.call("cast_b8_f32", value)
            return self._cast(f"({value} ? 1u : 0u)", UINT32, target)
        if target.kind == "c":
            part = real_dtype(target)
            if source.kind != "c":
                return self.call(f"from_real_{suffix(target)}", self._cast(value, source, part))
            parts = (self._cast(f"{value}.{xy}", real_dtype(source), part) for xy in "xy")
            return f"{glsl_type(target)}({', '.join(parts)})"
        if source.kind == "c":
            return self._cast(f"{value}.x", real_dtype(source), target)
        start, end = WIDENED.get(suffix(source), suffix(source)), suffix(target)
        if (start, end) == ("f64", "f16"):  # going by way of float32 would round twice
            return self.call("cast_f64_f16", value)
        # A float that is negative wraps into a narrow unsigned type, as it does on a CPU.
        middle = "i32" if end in ("u8", "u16") and start[0] == "f" else WIDENED.get(end, end)
        if start != middle:
            value = self.call(f"cast_{start}_{middle}", value)
        return self._narrow(f"uint({value})" if middle != WIDENED.get(end, end) else value, target)
