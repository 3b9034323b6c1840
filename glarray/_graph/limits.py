"""What a device allows. Plans are made for these numbers, so tests can lower them."""

from dataclasses import dataclass

# Shaders index with 32-bit words, and divide by a multiplication that needs the top bit clear.
MAX_INDEX = 2**31 - 1

# Invocations in a group. Every GL 4.3 device allows it.
GROUP_SIZE = 256

# Buffers are padded to this, so that the last invocation's widest store fits.
PADDING_BYTES = 64


@dataclass(frozen=True)
class Limits:
    """The limits of a device."""

    buffers: int
    """Arrays that one kernel can read and write."""
    binding_bytes: int
    """The size of each of those arrays."""
    groups: int
    """Groups along each axis of a dispatch."""


def padded(nbytes: int) -> int:
    """The size of the buffer that holds `nbytes` of data. GL has no empty buffers."""
    return max(1, -(-nbytes // PADDING_BYTES)) * PADDING_BYTES
