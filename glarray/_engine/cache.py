"""The plan cache."""

import itertools
from collections.abc import Hashable
from typing import TYPE_CHECKING

from glarray._engine.snapshot import Snapshot
from glarray._gl.counters import counters
from glarray._schedule import heuristics

if TYPE_CHECKING:
    from glarray._engine.execute import Executable

plans: dict[Hashable, "Executable"] = {}
_uses = itertools.count()


def executable(snapshot: Snapshot) -> "Executable":
    """The caller holds the lock."""
    prepared = plans.get(snapshot.key) or _planned(snapshot)
    prepared.last_use = next(_uses)  # moving it within the cache would hash the long key again
    return prepared


def _planned(snapshot: Snapshot) -> "Executable":
    dialect = snapshot.nodes[0].signature.result.device._dialect
    from glarray._engine.execute import Executable  # the compiler is a third of the import time

    counters.plans += 1
    prepared = Executable(snapshot, dialect)
    if len(plans) >= heuristics.CACHED_PLANS:
        # Over a copy, since a signal handler may plan meanwhile.
        plans.pop(min(plans.copy().items(), key=lambda entry: entry[1].last_use)[0], None)
    plans[snapshot.key] = prepared
    return prepared
