"""Stored pickles name this module, which has moved to `_binding`."""

from glarray._binding.fallback import _OnHost as _OnHost, host_fallback as host_fallback
