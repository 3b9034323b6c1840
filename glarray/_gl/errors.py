"""How the driver's failures reach the user."""


class DeviceError(RuntimeError):
    """There is no usable OpenGL driver, or the driver failed."""

    __module__ = "glarray"
