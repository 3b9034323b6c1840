"""Which buffer each result gets: reuse, writes in place, and reads that overlap a write."""

import random

import numpy as np
import pytest

from tests.graphs import GPU, RASTER, Graph, new_buffers, reasons

SIZE = 1024


def test_a_result_takes_the_buffer_of_an_input_that_dies(graph):
    assert new_buffers(graph.plan(graph.map("exp", graph.array(SIZE)))) == 0


def test_a_live_input_keeps_its_buffer(graph):
    x = graph.array(SIZE)
    assert new_buffers(graph.plan(graph.map("exp", x), live=[x])) == 1


@pytest.mark.parametrize("view", [np.transpose, np.flip])
def test_an_input_that_is_read_in_another_order_is_not_overwritten(graph, view):
    assert new_buffers(graph.plan(graph.map("exp", graph.array(32, 32).through(view)))) == 1


@pytest.mark.parametrize(("limits", "buffers"), [(GPU, 1), (RASTER, 2)])
def test_the_kernels_of_a_chain_reuse_their_temporaries(limits, buffers):
    graph = Graph(limits)
    x = first = graph.array(SIZE)
    for _ in range(60):
        x = graph.map("sin", x)
    plan = graph.plan(x, live=[first])
    assert len(plan.launches) > 4 and new_buffers(plan) == buffers


def test_a_write_is_in_place(graph):
    plan = graph.plan(graph.update(graph.array(SIZE), slice(10), graph.constant()))
    assert (len(plan.launches), new_buffers(plan), plan.copied) == (1, 0, [])


def test_a_write_copies_an_old_value_that_is_live(graph):
    x = graph.array(SIZE)
    plan = graph.plan(graph.update(x, slice(10), graph.constant()), live=[x])
    copy, write = plan.launches
    assert plan.copied == [x.slot]
    assert copy.buffers[-1] == write.buffers[-1] != copy.buffers[0]


@pytest.mark.parametrize(
    ("read", "overlaps"), [(slice(1, 11), False), (slice(0, 10), True), (slice(10, 0, -1), True)]
)
def test_a_value_that_overlaps_its_target_goes_to_a_temporary(graph, read, overlaps):
    x = graph.array(SIZE)
    value = graph.map("exp", x.at(read))
    plan = graph.plan(graph.update(x, slice(1, 11), value))
    assert (value.slot in reasons(plan)) == overlaps
    assert not plan.copied


def test_a_small_reader_runs_before_a_write_and_saves_the_copy(graph):
    x = graph.array(SIZE)
    reader = graph.map("exp", x.at(slice(4)))
    written = graph.update(x, slice(10), graph.constant())
    plan = graph.plan(graph.map("add", written.at(slice(4)), reader))
    assert "about to be overwritten" in reasons(plan)[reader.slot]
    assert plan.launches[0].outputs[0].slot == reader.slot and not plan.copied


def random_plan(seed, limits):
    rng, graph = random.Random(seed), Graph(limits, buffers=4, outputs=2)
    values = [graph.array(16, 16) for _ in range(3)]
    steps = [
        lambda a, b: graph.map("add", a, b),
        lambda a, b: graph.map("pow", a.through(np.transpose), b.through(np.flip)),
        lambda a, b: graph.map("divide", a, graph.reduce("sum", b)),
        lambda a, b: graph.update(a, slice(2), graph.map("exp", b.at(slice(1, 3)))),
    ]
    for _ in range(15):
        step = rng.choice(steps if limits.cooperative else steps[:-1])
        values.append(step(values[-1], rng.choice(values)))
    live = rng.sample(values, 3)
    return graph.plan(values[-1], live=live), live


@pytest.mark.parametrize("limits", [GPU, RASTER], ids=["compute", "raster"])
def test_no_buffer_is_reused_while_its_value_is_needed(limits):
    for seed in range(30):
        plan, live = random_plan(seed, limits)
        holds = {n: buffer.slot for n, buffer in enumerate(plan.buffers)}
        inputs = {slot: n for n, slot in holds.items() if slot in {x.slot for x in live}}
        for kernel, buffers, computes, outputs in plan.launches:
            read, written = buffers[: len(kernel.inputs)], buffers[len(kernel.inputs) :]
            if computes:  # the copy before a write numbers its windows by a graph of its own
                assert [holds[n] for n in read] == [window.slot for window in kernel.inputs], seed
                assert not {holds[n] for n in written} & kernel.protected, seed
            assert limits.cooperative or not set(read) & set(written), seed
            holds.update(zip(written, (output.slot for output in outputs), strict=True))
        for slot, buffer in [*plan.results, *inputs.items()]:
            assert holds[buffer] == slot, seed
