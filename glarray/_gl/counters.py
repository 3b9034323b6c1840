"""Running totals over all devices."""

from dataclasses import dataclass


@dataclass
class Counters:
    dispatches: int = 0
    compiles: int = 0
    plans: int = 0
    allocations: int = 0
    uploads: int = 0
    downloads: int = 0
    readbacks: int = 0


counters = Counters()
