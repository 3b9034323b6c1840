"""The buffer pool. The first write to a fresh buffer is 17 times slower on NVIDIA."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from glarray._gl.counters import counters

_CLASSES_PER_DOUBLING = 8
_SMALLEST = 256
_COARSEST_STEP = 32 << 20
_SLACK_BYTES = 64 << 20
_MAX_IDLE_BUFFERS = 4096


class Buffer:
    """Device memory on loan from a pool, which it returns to when the last reference goes."""

    __slots__ = ("_returns", "capacity", "gl")

    def __init__(self, gl: Any, capacity: int, returns: deque[tuple[Any, int]]) -> None:
        self.gl = gl
        self.capacity = capacity
        self._returns = returns

    def __del__(self) -> None:
        # A finalizer runs on any thread at any time, so it only queues.
        self._returns.append((self.gl, self.capacity))


@lru_cache(1024)
def _size_class(nbytes: int) -> int:
    step = max(_SMALLEST, (1 << nbytes.bit_length() - 1) // _CLASSES_PER_DOUBLING)
    step = min(step, _COARSEST_STEP)
    return -(-nbytes // step) * step


class Pool:
    """Callers hold the lock; `acquire` and `clear` also need the context current."""

    def __init__(self, create: Callable[[int], Any], limit: int | None) -> None:
        self.limit = limit
        self._create = create  # gives None if the driver is out of memory
        self._returns: deque[tuple[Any, int]] = deque()
        self._idle: dict[int, list[Any]] = {}  # by capacity, least recently returned first
        self._idle_count = 0
        self._capacities: dict[int, int] = {}  # by size class
        self._peak = 0
        self.bytes_in_use = 0
        self.bytes_pooled = 0

    def collect(self) -> None:
        """Take back the buffers that are no longer used."""
        while self._returns:
            gl, capacity = self._returns.popleft()
            buffers = self._idle[capacity] = self._idle.pop(capacity, [])
            buffers.append(gl)
            self._idle_count += 1
            self.bytes_in_use -= capacity
            self.bytes_pooled += capacity

    def acquire(self, nbytes: int) -> Buffer:
        self.collect()
        capacity = self._capacity_for(nbytes)
        gl = self._take(capacity) if capacity in self._idle else self._allocate(capacity)
        self.bytes_in_use += capacity
        self._peak = max(self._peak, self.bytes_in_use)
        return Buffer(gl, capacity, self._returns)

    def clear(self) -> None:
        self.collect()
        while self._idle:
            self._release_oldest()
        self._peak = self.bytes_in_use
        self._capacities.clear()

    def _capacity_for(self, nbytes: int) -> int:
        """Buffers fit exactly until a larger size of their class turns up, and then fit all."""
        size_class = _size_class(nbytes)
        capacity = self._capacities.setdefault(size_class, nbytes)
        if capacity < nbytes:
            capacity = self._capacities[size_class] = size_class
        return capacity

    def _take(self, capacity: int) -> Any:
        buffers = self._idle[capacity]
        gl = buffers.pop()
        if not buffers:
            del self._idle[capacity]
        self._idle_count -= 1
        self.bytes_pooled -= capacity
        return gl

    def _release_oldest(self) -> None:
        self._take(next(iter(self._idle))).release()

    def _allocate(self, capacity: int) -> Any:
        while self.bytes_pooled > self._peak + _SLACK_BYTES or self._idle_count > _MAX_IDLE_BUFFERS:
            self._release_oldest()
        self._make_room(capacity)
        gl = self._create(capacity)
        if gl is None:
            self.clear()
            gl = self._create(capacity)
        if gl is None:
            raise MemoryError(
                f"the device cannot allocate {capacity:,} bytes; {self.bytes_in_use:,} are in use"
            )
        counters.allocations += 1
        return gl

    def _make_room(self, capacity: int) -> None:
        if self.limit is None:
            return
        if self.bytes_in_use + capacity > self.limit:
            raise MemoryError(
                f"{capacity:,} more bytes would pass the device's memory limit of {self.limit:,}; "
                f"{self.bytes_in_use:,} are in use"
            )
        while self.bytes_in_use + self.bytes_pooled + capacity > self.limit:
            self._release_oldest()
