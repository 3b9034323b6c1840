"""The buffer pool. The first write to a fresh buffer is 17 times slower on NVIDIA."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial
from operator import attrgetter, mul
from typing import Any

from glarray._gl.counters import counters

_CLASSES_PER_DOUBLING = 8
_SMALLEST = 256
_COARSEST_STEP = 32 << 20
_SLACK_BYTES = 64 << 20
_MAX_IDLE_BUFFERS = 4096
_IDLE = attrgetter("idle")


class Buffer:
    """Device memory on loan from a pool, which it returns to when the last reference goes."""

    # The finalizer is a C function, since Python would swallow a Ctrl-C that came inside its own.
    __slots__ = ("__del__", "gl")

    gl: Any
    __del__: Callable[[], None]


class _Bucket:
    """The buffers of one capacity."""

    __slots__ = ("count", "idle", "last_use")

    def __init__(self) -> None:
        self.count = self.last_use = 0
        self.idle: list[Any] = []


@lru_cache(1024)
def _size_class(nbytes: int) -> int:
    step = max(_SMALLEST, (1 << nbytes.bit_length() - 1) // _CLASSES_PER_DOUBLING)
    step = min(step, _COARSEST_STEP)
    return -(-nbytes // step) * step


class Pool:
    """Callers hold the lock."""

    def __init__(
        self, create: Callable[[int], Any], exclusively: Callable[..., Any], limit: int | None
    ) -> None:
        self.limit = limit
        self._create = create  # gives None if the driver is out of memory
        self._exclusively = exclusively
        self._buckets: defaultdict[int, _Bucket] = defaultdict(_Bucket)  # by capacity
        self._capacities: dict[int, int] = {}  # by size class
        self._held = self._peak = 0
        self._lent = self._lent_when_measured = self._baseline = 0

    @property
    def bytes_pooled(self) -> int:
        buckets = self._buckets.copy()
        return sum(map(mul, buckets, map(len, map(_IDLE, buckets.values()))))

    @property
    def bytes_in_use(self) -> int:
        return self._held - self.bytes_pooled

    def acquire(self, nbytes: int) -> Buffer:
        """Buffers fit exactly until a larger size of their class turns up, and then fit all."""
        size_class = _size_class(nbytes)
        if (capacity := self._capacities.setdefault(size_class, nbytes)) < nbytes:
            capacity = self._capacities[size_class] = size_class
        bucket, buffer = self._buckets[capacity], Buffer()
        while not bucket.idle:
            bucket = self._exclusively(self._allocate, capacity)
        # Nothing is called from here on, so no signal handler sees half of a loan.
        buffer.gl = bucket.idle[-1]
        del bucket.idle[-1]
        buffer.__del__ = buffer.gl.extra
        self._lent = bucket.last_use = self._lent + capacity
        return buffer

    def clear(self) -> None:
        self._exclusively(self._release_idle, 0, 0)
        self._peak = self.bytes_in_use
        self._capacities.clear()

    def growth_past(self, allowance: float) -> float:
        """The allowance, if use is that far above its lowest since the last such answer; else 0.

        Near the limit less is allowed, since the work that frees memory needs some itself.
        """
        if self.limit is not None and self.limit - self._baseline < 4 * allowance:
            allowance = max(self.limit - self._baseline, 4) / 4
        if self._lent - self._lent_when_measured <= allowance / 4:
            return 0
        self._lent_when_measured, in_use = self._lent, self.bytes_in_use
        growth = in_use - self._baseline
        if not 0 <= growth <= allowance:
            self._baseline = in_use
        return allowance if growth > allowance else 0

    def _allocate(self, capacity: int) -> _Bucket:
        """Add an idle buffer."""
        in_use = self.bytes_in_use
        spare = self._peak + _SLACK_BYTES
        if self.limit is not None:
            if in_use + capacity > self.limit:
                raise MemoryError(
                    f"{capacity:,} more bytes would pass the device's memory limit of "
                    f"{self.limit:,}; {in_use:,} are in use"
                )
            spare = min(spare, self.limit - in_use - capacity)
        self._release_idle(spare, _MAX_IDLE_BUFFERS)
        gl = self._create(capacity)
        if gl is None:
            self.clear()
            gl = self._create(capacity)
        if gl is None:
            raise MemoryError(
                f"the device cannot allocate {capacity:,} bytes; {in_use:,} are in use"
            )
        bucket = self._buckets[capacity]
        gl.extra = partial(bucket.idle.append, gl)  # the finalizer of each of its loans
        gl.extra()
        bucket.count += 1
        self._held += capacity
        self._peak = max(self._peak, in_use + capacity)
        counters.allocations += 1
        return bucket

    def _release_idle(self, most_bytes: int, most_buffers: int) -> None:
        """Release the idle buffers beyond these limits, those of long unused sizes first."""
        nbytes, count = self.bytes_pooled, sum(len(b.idle) for b in self._buckets.values())
        if nbytes <= most_bytes and count <= most_buffers:
            return
        for capacity, bucket in sorted(self._buckets.items(), key=lambda item: item[1].last_use):
            while bucket.idle and (nbytes > most_bytes or count > most_buffers):
                gl = bucket.idle.pop()
                # Its finalizer swallows a Ctrl-C, so it must run now and not in a later collection.
                gl.extra = None
                gl.release()
                bucket.count -= 1
                self._held -= capacity
                nbytes, count = nbytes - capacity, count - 1
            if not bucket.count:
                del self._buckets[capacity]
