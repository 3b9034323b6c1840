"""Reading the benchmarks of a checkout of github.com/spcl/npbench."""

import builtins
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

PRESETS = "tiny", "S", "M", "L", "paper"
_TINY = 20  # `tiny` is S with every larger integer cut to about this, keeping their order


def names(root: Path) -> list[str]:
    return sorted(path.stem for path in root.glob("bench_info/*.json"))


class Benchmark:
    def __init__(self, root: Path, name: str) -> None:
        self._info = json.loads((root / "bench_info" / f"{name}.json").read_text())["benchmark"]
        self._folder = root / "npbench" / "benchmarks" / self._info["relative_path"]

    def kernel(self, library: ModuleType) -> Callable[..., Any]:
        return self._load("_numpy", library)[self._info["func_name"]]

    def arguments(self, preset: str) -> list[Any]:
        """Made by NumPy, and the same in every process."""
        values = dict(self._info["parameters"]["S" if preset == "tiny" else preset])
        if preset == "tiny":
            large = sorted({v for v in values.values() if isinstance(v, int) and v > _TINY})
            values = {k: _TINY + large.index(v) if v in large else v for k, v in values.items()}
        if init := self._info.get("init"):
            np.random.seed(0)
            initialize, outputs = self._load("", np)[init["func_name"]], init["output_args"]
            made = initialize(*(values[key] for key in init["input_args"]))
            values.update(zip(outputs, made if len(outputs) > 1 else [made], strict=False))
        return [values[key] for key in self._info["input_args"]]

    def difference(self, got: Sequence[np.ndarray], wanted: Sequence[np.ndarray]) -> str | None:
        """Why outputs are wrong, or None. Close in each element or in norm is right, as there."""
        if len(got) != len(wanted):
            return f"{len(got)} outputs, not {len(wanted)}"
        rtol, atol = self._info.get("rtol", 1e-5), self._info.get("atol", 1e-8)
        for place, (have, want) in enumerate(zip(got, wanted, strict=True)):
            if (have.shape, have.dtype) != (want.shape, want.dtype):
                return f"output {place} is {have.dtype}{have.shape}, not {want.dtype}{want.shape}"
            if not (np.array_equal(have, want) or np.allclose(have, want, rtol, atol, True)):
                error = np.linalg.norm(have - 1.0 * want) / np.linalg.norm(1.0 * want)
                if not error < self._info.get("norm_error", 1e-5):
                    return f"output {place} is off by {error:.1e}"
        return None

    def _load(self, suffix: str, library: ModuleType) -> dict[str, Any]:
        """The globals of a file, run with its imports of NumPy giving `library`."""

        def swapped(name: str, *rest: Any, **named: Any) -> ModuleType:
            return library if name == "numpy" else __import__(name, *rest, **named)

        path = self._folder / f"{self._info['module_name']}{suffix}.py"
        scope = {"__name__": path.stem, "__builtins__": {**vars(builtins), "__import__": swapped}}
        exec(compile(path.read_text(encoding="utf-8"), path, "exec"), scope)
        return scope
