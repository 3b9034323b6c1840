"""Small programs in everyday NumPy style. In each, `np` is NumPy or glarray."""

import numpy
import pytest
from numpy.random import default_rng

import glarray as gl
from tests.support import assert_same


def heated_plate(np):
    """Jacobi relaxation: overlapping slice updates, write-through views, early exit."""
    u = np.zeros((48, 64))
    u[0, :] = 100.0
    u[:, -1] = np.linspace(100.0, 20.0, 48)
    source = np.asarray(default_rng(1).uniform(0.0, 0.05, (46, 62)))
    inner = u[1:-1, 1:-1]
    history = []
    for sweep in range(200):
        before = inner.copy()
        inner[...] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])
        inner += source
        u[-1] = u[-2]  # insulated bottom edge
        if sweep % 10 == 0:
            change = np.abs(inner - before).max()
            history.append(change)
            if change < 0.45:
                break
    dy, dx = np.gradient(u, 0.5)
    return {
        "u": u,
        "history": np.array(history),
        "flux": np.hypot(dx, dy).mean(axis=1),
        "heat": np.trapezoid(u, dx=0.5, axis=0),
    }


def photo_cleanup(np):
    """uint8 images: wrap-around, shifts, lookup tables, pad, median filter, bit packing."""
    rng = default_rng(3)
    img = np.asarray(rng.integers(0, 120, (72, 96, 3), dtype=numpy.uint8))
    yy, xx = np.ogrid[:72, :96]
    img[(yy - 36) ** 2 + (xx - 48) ** 2 < 400] += 110
    r, g, b = img.astype(np.uint16).transpose(2, 0, 1)
    grey = ((77 * r + 150 * g + 29 * b) >> 8).astype(np.uint8)
    cdf = np.bincount(grey.ravel(), minlength=256).cumsum()
    equalised = (cdf * 255 // cdf[-1]).astype(np.uint8)[grey]
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(grey, 1, mode="edge"), (3, 3))
    smooth = np.median(windows, axis=(-2, -1)).astype(np.uint8)
    bright = smooth > 125
    overlay = np.dstack([grey] * 3)
    overlay[bright] = [255, 0, 0]
    thumb = img[::-1, :, ::-1].reshape(18, 4, 24, 4, 3).max(axis=(1, 3))
    return {
        "equalised": equalised,
        "overlay": overlay,
        "thumb": np.rot90(thumb),
        "wrapped": grey + np.uint8(200),
        "contrast": np.clip(grey.astype(int) * 2 - 60, 0, 255).astype("uint8"),
        "packed": np.packbits(bright, axis=1),
        "box": np.ptp(np.argwhere(bright), axis=0),
    }


def kmeans_cells(np):
    """Clustering: argmin, masks in a loop, add.at, unique, ix_, a convergence test."""
    rng = default_rng(7)
    truth = np.repeat(np.arange(4), 150)
    sites = np.array([[0, 0, 1], [7, 1, 2], [1, 8, 3], [8, 8, -4]], dtype=float)
    points = sites[truth] + np.asarray(rng.normal(size=(600, 3)))
    centres = points[[0, 160, 320, 480]]
    for _ in range(25):
        labels = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
        moved = np.vstack([points[labels == k].mean(axis=0) for k in range(len(centres))])
        if np.allclose(moved, centres):
            break
        centres = moved
    confusion = np.zeros((4, 4), dtype=int)
    np.add.at(confusion, (truth, labels), 1)
    ids, first, sizes = np.unique(labels, return_index=True, return_counts=True)
    spread = np.linalg.norm(points - centres[labels], axis=1)
    return {
        "centres": centres,
        "confusion": confusion[np.ix_([3, 1], [1, 2, 3])],
        "table": np.c_[ids, first, sizes],
        "radius": np.bincount(labels, weights=spread) / sizes,
        "outliers": np.sort(np.argpartition(spread, -5)[-5:]),
    }


def vibration_spectrum(np):
    """Signal work: windows, real FFTs, complex arithmetic, convolve, correlate, interp."""
    fs, n = 1024.0, 4096
    t = np.arange(n) / fs
    x = np.sin(2 * np.pi * 50 * t) + 0.5 * np.cos(2 * np.pi * 120 * t + 0.4)
    x += np.asarray(default_rng(4).normal(scale=0.3, size=n))
    frames = x.reshape(-1, 512) * np.hanning(512)
    psd = np.mean(np.abs(np.fft.rfft(frames, axis=1)) ** 2, axis=0)
    spec = np.fft.rfft(x)
    freq = np.fft.rfftfreq(n, d=1 / fs)
    peaks = np.sort(np.argsort(np.abs(spec))[::-1][:2])
    phase = np.angle(spec[peaks])
    spec[(freq < 40) | (freq > 60)] = 0
    taps = np.sinc(0.15 * np.arange(-20, 21)) * np.hamming(41)
    taps /= taps.sum()
    lagged = np.correlate(np.roll(x[:300], 7), x[:300], mode="full")
    return {
        "psd_db": 10 * np.log10(psd + 1.0),
        "peak_hz": freq[peaks],
        "phase": phase,
        "band": np.fft.irfft(spec, n),
        "lowpass": np.convolve(x, taps, mode="same"),
        "lag": lagged.argmax() - 299,
        "resampled": np.interp(np.linspace(0.0, 0.1, 77), t, x),
    }


# The only downloads are the conditions of the programs' own `if` statements.
@pytest.mark.parametrize(
    ("program", "conditions"),
    [(heated_plate, 20), (photo_cleanup, 0), (kmeans_cells, 25), (vibration_spectrum, 0)],
)
def test_the_program_gives_numpys_results(program, conditions):
    before = gl.stats()
    got, want = program(gl), program(numpy)
    gl.evaluate(*got.values())
    spent = gl.stats() - before
    assert spent.dispatches and spent.downloads <= conditions
    for name, expected in want.items():
        print("comparing", name)
        assert_same(got[name], expected, rtol=1e-9, atol=1e-12 * float(numpy.abs(expected).max()))
