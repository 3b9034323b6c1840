"""From a `KernelSpec` to GLSL text. Nothing here touches a device."""
