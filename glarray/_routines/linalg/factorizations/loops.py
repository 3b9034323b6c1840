"""Loops of many short steps, with as little as possible of each step left to the host."""

from collections.abc import Callable, Sequence

from glarray._array import primitives
from glarray._array.core import ndarray
from glarray._engine.cache import executable
from glarray._engine.flush import backlog, compute
from glarray._engine.snapshot import Snapshot
from glarray._graph.dtypes import INT32, words_of
from glarray._graph.node import Kind, leaf

Body = Callable[..., Sequence[ndarray]]


def repeat(
    body: Body, steps: range, *state: ndarray, until: Callable[..., bool] | None = None
) -> Sequence[ndarray]:
    """`for k in steps: state = body(k, *state)`, where `k` is a 0-d int32 array.

    The body is recorded once, and each step runs its plan. It gives new arrays of the state's
    shapes and dtypes, and may not read anything back.
    The loop ends early once `until(*state)`, which may read arrays back but not record anything.
    """
    if not steps or not all(x.size for x in state):
        return state
    state = tuple(map(primitives.copied, state))
    compute(x._storage.node for x in state)
    # Nodes that nothing else can see, so that each step may put other data in them.
    inputs = [leaf(x._storage.node.form, x._storage.node.data) for x in state]
    counter = primitives.constant(0, INT32, (), state[0].device)
    arguments = [primitives.whole(node, x._layout) for node, x in zip(inputs, state, strict=True)]

    def run() -> Sequence[ndarray]:
        results = backlog.paused(lambda: list(map(primitives.copied, body(counter, *arguments))))
        outputs = [x._storage.node for x in results]
        # A plan may overwrite a buffer that only its own graph refers to.
        protected = [node for node in Snapshot(outputs).nodes if node.form.kind is Kind.STORED]
        snapshot = Snapshot(outputs)
        plan = executable(snapshot)
        for step in steps:
            counter._storage.node.bits = words_of(step, INT32)
            plan.run(snapshot)
            for node, output in zip(inputs, outputs, strict=True):
                node.data = output.data
            if until and until(*results):
                break
        del protected
        return results

    return counter.device._context.run(run)
