"""Draw the headline programs of a run: `python -m benchmarks.chart results.json chart.png`."""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.libraries import CuPy
from benchmarks.programs import PROGRAMS

SHOWN = {
    "glarray": "#d9480f",
    "jax.jit": "#1971c2",
    "torch.compile": "#2f9e44",
    "PyTorch": "#868e96",
}


def main(results: str, picture: str) -> None:
    run = json.loads(Path(results).read_text())
    rows = {name: row for name, row in run["programs"].items() if name in PROGRAMS}
    libraries = [name for name in SHOWN if name in run["libraries"]]
    figure, axes = plt.subplots(figsize=(7.5, 7.5), layout="constrained")
    height = 0.8 / len(libraries)
    for n, library in enumerate(libraries):
        speeds = [row[CuPy.name]["seconds"] / row[library]["seconds"] for row in rows.values()]
        speeds.append(np.exp(np.mean(np.log(speeds))))
        positions = np.arange(len(speeds)) + n * height
        bars = axes.barh(positions, speeds, height, label=library, color=SHOWN[library])
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=8)
    axes.set_yticks(np.arange(len(rows) + 1) + 0.4 - height / 2, [*rows, "geometric mean"])
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel=f"times CuPy's speed, on {run['libraries'][CuPy.name]['hardware']}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
