"""The `dask.sizeof` entry point. Dask loads it halfway through its import, so this needs none."""

from typing import Any

from glarray._api.control import evaluate
from glarray._array.core import ndarray


def register(sizeof: Any) -> None:
    sizeof.register(ndarray, _computed_size)


def _computed_size(x: ndarray) -> int:
    # A worker measures each result as the last step of its task. A pending chunk would keep its
    # inputs on the device after Dask had dropped them, so this is where it is computed.
    evaluate(x)
    return min(x.nbytes, x._storage.node.form.result.nbytes)
