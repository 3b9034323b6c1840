import dataclasses
import os

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import glarray as gl
from glarray._engine.device import default_device

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=25, derandomize=True, **_COMMON)
settings.register_profile("long", max_examples=1000, print_blob=True, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_report_header():
    device = default_device()
    return f"glarray on {device.name}, OpenGL {device._context.version}"


@pytest.fixture(autouse=True)
def _quiet_numpy():
    """A GPU reports no floating-point exceptions, so NumPy's are of no interest here."""
    with np.errstate(all="ignore"):
        yield


def pytest_collection_modifyitems(items):
    device = default_device()
    unmet = {
        "compute": device.backend != "compute" and "it is about the compute back end",
        "no_doubles": gl.float64 in device.dtypes and "it is about devices without float64",
        "large": device.is_software and "it is too large for a software driver",
    }
    for item in items:
        for marker, reason in unmet.items():
            if reason and item.get_closest_marker(marker):
                item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture
def device():
    return default_device()


@pytest.fixture
def altered(monkeypatch):
    """Like `monkeypatch.setattr`, for things that plans and shaders are made from."""

    def alter(owner, name, value):
        monkeypatch.setattr(owner, name, value)
        gl.clear_caches()

    yield alter
    monkeypatch.undo()
    gl.clear_caches()


@pytest.fixture
def lower_limits(device, altered):
    """`lower_limits(buffers=8)` makes the device pretend to a limit for one test."""
    device._traits  # noqa: B018 - the probe runs under the real limits
    return lambda **limits: altered(
        device._context, "limits", dataclasses.replace(device.limits, **limits)
    )


@pytest.fixture(params=["tuned", "portable"])
def either_form(request, device, monkeypatch):
    """Runs a test with the tuned kernels, and again with the portable forms alone."""
    if request.param == "portable":
        monkeypatch.setattr(device, "_runs_custom_kernels", False)
    elif not device._runs_custom_kernels:
        pytest.skip("this back end has no tuned kernels")


@pytest.fixture
def hide_traits(device, altered):
    """`hide_traits("HAS_INT64")` makes routines take the path for drivers without it."""
    return lambda *traits: altered(device, "_traits", device._traits - set(traits))
