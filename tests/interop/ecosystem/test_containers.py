"""Libraries that rearrange, label, tabulate or draw arrays."""

import einops
import einops.array_api
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import glarray as gl
from tests.support import assert_same, check, sample

IMAGES = sample((2, 6, 8), "float32")
TABLE = sample((20, 3), "float64")


def test_einops():
    def program(xp, x):
        ops = einops.array_api
        packed, shapes = ops.pack([x, x[:, 0]], "b *")
        return (
            ops.rearrange(x, "b (h p) w -> b h (w p)", p=2),
            ops.reduce(x, "b (h 2) (w 2) -> b h w", "max"),
            ops.repeat(x, "b h w -> b h w 3"),
            ops.unpack(packed, shapes, "b *"),
        )

    check(program, IMAGES)


LABELLED = {
    "mean": lambda a: a.mean("time"),
    "rolling": lambda a: a.rolling(time=3).mean(),
    "arithmetic": lambda a: np.sin(a - a.isel(time=0)).where(a > 0).sum("site"),
    "groups": lambda a: a.coarsen(time=4).max(),
    "reflected": lambda a: a.data * a,
}


@pytest.mark.parametrize("name", LABELLED)
def test_xarray_downloads_nothing(name):
    def program(xp, x):
        labelled = xr.DataArray(x, dims=("time", "site"), coords={"time": np.arange(20)})
        return LABELLED[name](labelled).data

    check(program, TABLE, rtol=1e-12, atol=1e-15)


TABLES = {
    "series": lambda x: pd.Series(x[:, 0]),
    "frame": lambda x: pd.DataFrame(x),
    "columns": lambda x: pd.DataFrame({"a": x[:, 0]}),
    "assign": lambda x: pd.DataFrame(TABLE).assign(a=x[:, 0]),
}


@pytest.mark.parametrize("name", TABLES)
def test_pandas_downloads_once(name):
    before = gl.stats()
    got = TABLES[name](gl.asarray(TABLE))
    assert_same(got.to_numpy(), TABLES[name](TABLE).to_numpy())
    assert (gl.stats() - before).downloads == 1


# Each with its downloads: one an array, except where Matplotlib converts an argument repeatedly.
PLOTS = {
    "plot": (2, lambda axes, x: axes.plot(x[:, 0], x[:, 1:])),
    "scatter": (8, lambda axes, x: axes.scatter(x[:, 0], x[:, 1], c=x[:, 2])),
    "imshow": (1, lambda axes, x: axes.imshow(x)),
    "hist": (1, lambda axes, x: axes.hist(x[:, 0])),
    "contourf": (1, lambda axes, x: axes.contourf(x)),
    "pcolormesh": (1, lambda axes, x: axes.pcolormesh(x)),
    "fill_between": (6, lambda axes, x: axes.fill_between(x[:, 0], x[:, 1])),
    "errorbar": (4, lambda axes, x: axes.errorbar(x[:, 0], x[:, 1], abs(x[:, 2]))),
}


def drawn(plot, x):
    canvas = FigureCanvasAgg(Figure((2, 2), dpi=40))
    plot(canvas.figure.add_subplot(), x)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


@pytest.mark.parametrize("name", PLOTS)
def test_matplotlib_draws_the_same_and_never_downloads_by_element(name):
    (downloads, plot), before = PLOTS[name], gl.stats()
    assert_same(drawn(plot, gl.asarray(TABLE)), drawn(plot, TABLE))
    assert (gl.stats() - before).downloads <= downloads


def test_matplotlib_draws_the_same_bars():
    """It does arithmetic on each height by itself, so here each is a download."""

    def plot(axes, x):
        axes.bar(x[:4, 0], x[:4, 1], hatch=["/", "x", ".", "o"])

    assert_same(drawn(plot, gl.asarray(TABLE)), drawn(plot, TABLE))
