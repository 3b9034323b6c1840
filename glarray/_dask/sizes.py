"""The `dask.sizeof` entry point. Dask loads it halfway through its import, so this needs none."""

from typing import Any

from glarray._array.core import ndarray
from glarray._routines.evaluation import evaluate


def register(sizeof: Any) -> None:
    sizeof.register(ndarray, _computed_size)


def _computed_size(x: ndarray) -> int:
    # A worker measures each result as the last step of its task. A pending chunk would keep its
    # inputs on the device after Dask had dropped them, so this is where it is computed.
    evaluate(x)
    return min(x.nbytes, x._storage.node.signature.result.nbytes)
