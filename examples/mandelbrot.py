"""Draw a corner of the Mandelbrot set: python examples/mandelbrot.py [FILE] [--width PIXELS].

This is plain NumPy code, and runs unchanged with `import numpy as np`. glarray fuses many turns
of the loop into each kernel, and only the finished pixels leave the device.
"""

import argparse
import struct
import zlib
from pathlib import Path

import numpy

import glarray as np

CENTRE, SPAN = (-0.7453, 0.1127), 0.012
ITERATIONS = 400
ESCAPED = 256.0  # a squared radius; a large one makes the colour bands blend
SAMPLES = 2  # along each side of a pixel


def escape_times(width: int, height: int) -> np.ndarray:
    """When each point's orbit escapes, with a fractional part; NaN if it never does."""
    step = SPAN / width
    cx = CENTRE[0] + step * (np.arange(width, dtype=np.float32)[None, :] - width / 2)
    cy = CENTRE[1] - step * (np.arange(height, dtype=np.float32)[:, None] - height / 2)
    x = y = count = np.zeros((height, width), dtype=np.float32)
    for _ in range(ITERATIONS):
        xx, yy = x * x, y * y
        near = xx + yy < ESCAPED
        x, y = np.where(near, xx - yy + cx, x), np.where(near, 2 * x * y + cy, y)
        count = count + near
    r2 = x * x + y * y
    return count - np.log2(np.log2(np.where(r2 < ESCAPED, np.nan, r2)))


def draw(width: int, height: int) -> np.ndarray:
    """Rows of 8-bit RGB pixels."""
    times = escape_times(width * SAMPLES, height * SAMPLES)[:, :, None]
    phases = np.asarray([0.0, 0.55, 1.1], dtype=np.float32)
    colour = np.where(np.isnan(times), 0, 0.5 + 0.5 * np.cos(3.2 * np.log(times) + 4.2 + phases))
    pixels = np.mean(np.reshape(colour, (height, SAMPLES, width, SAMPLES, 3)), axis=(1, 3))
    return np.astype(np.round(255 * pixels), np.uint8)


def png(pixels: numpy.ndarray) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    height, width, _ = pixels.shape
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # 8-bit RGB, not interlaced
    rows = b"".join(b"\0" + row.tobytes() for row in pixels)  # each row names its filter: none
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw a corner of the Mandelbrot set.")
    parser.add_argument("file", nargs="?", type=Path, default=Path("mandelbrot.png"))
    parser.add_argument("--width", type=int, default=900, metavar="PIXELS")
    options = parser.parse_args()
    if options.width < 2:
        parser.error("--width must be at least 2")
    width, height = options.width, options.width * 2 // 3
    options.file.write_bytes(png(numpy.asarray(draw(width, height))))
    print(f"Wrote {options.file}, {width} by {height} pixels.")


if __name__ == "__main__":
    main()
