"""Report the devices, and check that the chosen one gives NumPy's answers."""

import platform
from collections.abc import Iterator

import numpy as np

import glarray as gl
from glarray._cli.checks import CHECKS
from glarray._engine.device import Device, default_device

# What each probed trait means for the user, when the driver has it and when it does not.
_TRAITS = {
    "KEEPS_SUBNORMALS": ("subnormals", "kept", "flushed to zero (NumPy keeps them)"),
    "EXACT_DIVIDE": ("division", "exact", "inexact in the driver, so glarray corrects it"),
    "EXACT_SQRT": ("square root", "exact", "inexact in the driver, so glarray corrects it"),
    "FUSED_FMA": ("multiply-add", "fused", "not fused"),
}


def run() -> int:
    chosen = default_device()
    print(f"glarray {gl.__version__}, NumPy {np.__version__}, Python {platform.python_version()}")

    print("\nDevices (set GLARRAY_DEVICE to a number, or to part of a name)")
    for index, device in enumerate(gl.devices()):
        kind = "software" if device.is_software else "hardware"
        print(f"  {index}: {device.name}, {kind}{', in use' if device is chosen else ''}")

    print("\nThe device in use")
    for label, value in _facts(chosen):
        _print_row(label, value)

    print("\nChecks against NumPy")
    faults = 0
    for check in CHECKS:
        fault = check.fault()
        faults += fault is not None
        _print_row(check.name, f"FAILED: {fault}" if fault else "ok")
    print(f"\n{faults} of {len(CHECKS)} checks failed." if faults else "\nAll checks passed.")
    return 1 if faults else 0


def _facts(device: Device) -> Iterator[tuple[str, str]]:
    yield "OpenGL", device._context.version
    yield "back end", device.backend
    yield "dtypes", " ".join(dtype.name for dtype in device.dtypes)
    yield "largest array", f"{device.limits.array_bytes:,} bytes"
    yield "arrays in a kernel", f"{device.limits.buffers}"
    yield "groups on an axis", f"{device.limits.groups:,}"
    yield "64-bit integers", "native" if "HAS_INT64" in device._traits else "pairs of words"
    for trait, (label, present, absent) in _TRAITS.items():
        for bits in (32, 64):
            yield (
                f"float{bits} {label}",
                present if f"{trait}_f{bits}" in device._traits else absent,
            )


def _print_row(label: str, value: str) -> None:
    print(f"  {label:<24}{value}", flush=True)
