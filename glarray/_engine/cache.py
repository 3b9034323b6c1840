"""The plan cache."""

import itertools
from collections.abc import Hashable
from typing import TYPE_CHECKING

from glarray._engine.snapshot import Snapshot
from glarray._gl.counters import counters

if TYPE_CHECKING:
    from glarray._engine.execute import Executable

KEPT_PLANS = 256

plans: dict[Hashable, "Executable"] = {}
_uses = itertools.count()


def executable(snapshot: Snapshot) -> "Executable":
    """The caller holds the lock."""
    prepared = plans.get(snapshot.key) or _planned(snapshot)
    prepared.last_use = next(_uses)  # moving it within the cache would hash the long key again
    return prepared


def _planned(snapshot: Snapshot) -> "Executable":
    from glarray._engine.execute import Executable  # the compiler is a third of the import time

    dialect = snapshot.nodes[0].form.result.device._dialect
    counters.plans += 1
    prepared = Executable(snapshot, dialect)
    if len(plans) >= KEPT_PLANS:
        del plans[min(plans.items(), key=lambda entry: entry[1].last_use)[0]]
    plans[snapshot.key] = prepared
    return prepared
