"""Custom kernels that sort along the last axis, for elements of 32 or 64 bits. See `sort.glsl`."""

from functools import partial

from glarray._array import custom_kernels, primitives
from glarray._array.core import ndarray
from glarray._array.scan import scan, tile_run
from glarray._graph.dtypes import INT32
from glarray._graph.limits import GROUP_SIZE
from glarray._kernels.types import WORD_TYPES
from glarray._routines import heuristics

_DIGITS = 256
# A tile takes about 300 loop iterations of an invocation.
_MOST_TILES = 64


def sort_short_rows(records: ndarray) -> ndarray:
    """Sort rows of uint64, several to a group."""
    length = records.shape[-1]
    rows, levels = records.size // length, (length - 1).bit_length()
    return custom_kernels.launch(
        "sort_short_rows",
        [(primitives.copied(records), "uvec2")],
        (records.dtype, records.shape),
        "uvec2",
        groups=-(-rows // (heuristics.SHORT_ROW >> levels)),
        parameters={"ROWS": rows, "LENGTH": length, "LEVELS": levels},
        defines={"TILE": f"{heuristics.SHORT_ROW}u"},
    )


def radix_sort(x: ndarray, bits: range, flip: int = 0) -> ndarray:
    """Sort stably by these bits of each element's key, in which those of `flip` are inverted."""
    length, words = x.shape[-1], x.itemsize // 4
    record, rows = WORD_TYPES[words], x.size // length
    run = tile_run(x, heuristics.RADIX_RUNS[x.itemsize])
    tile = GROUP_SIZE * run
    span = tile * min(-(-x.size // (tile * heuristics.RADIX_GROUPS)), _MOST_TILES)
    partials = -(-length // span)
    defines: dict[str, int | str] = {
        "RECORD": record,
        "RUN": f"{run}u",
        "FLOATS": int(x.dtype.kind == "f"),
    }
    fixed = {"LENGTH": length, "SPAN": span, "PARTIALS": partials}
    fixed |= {"FLIP_HIGH": flip >> 32 * (words - 1), "FLIP_LOW": flip & 0xFFFFFFFF}
    x, groups = primitives.copied(x), rows * partials
    for shift in bits[::8]:
        launch = partial(
            custom_kernels.launch,
            groups=groups,
            parameters=fixed | {"SHIFT": shift},
            defines=defines,
        )
        counts = launch("radix_count", [(x, record)], (INT32, (groups * _DIGITS,)), "uint")
        inputs = [(x, record), (scan("add", counts, 0), "uint")]
        x = launch("radix_move", inputs, (x.dtype, x.shape), record)
    return x
