"""A plan lowers each kind of kernel once, and is the same as if it lowered every one."""

import pytest

from glarray._schedule import plan, repeats
from glarray._schedule.lower import lower
from tests.graphs import GPU, RASTER, Graph


def sweeps(graph):
    steps = [graph.array(64, 64)]
    for _ in range(12):
        x = graph.map("add", steps[-1].through(lambda a: a[::-1]), graph.constant())
        steps.append(graph.map("subtract", x, graph.reduce("max", x)))
    return graph.plan(steps[-1], live=steps)


def rows(graph):
    x, y = graph.array(16, 64), graph.array(16, 64)
    for k in range(12):
        source = y.at(0)._replace(offset=~(k % 5))
        x = graph.update(x, 3, graph.map("multiply", source, graph.constant()))
    return graph.plan(x, live=[y])


@pytest.mark.parametrize(("program", "limits"), [(sweeps, GPU), (sweeps, RASTER), (rows, GPU)])
def test_the_kernels_of_a_loop_are_lowered_once(program, limits, monkeypatch):
    lowered = []
    monkeypatch.setattr(repeats, "lower", lambda *given: lowered.append(1) or lower(*given))
    shared = program(Graph(limits))
    assert len(lowered) <= len(shared.launches) // 3

    monkeypatch.setattr(
        plan.Repeats, "lower", lambda self, group: lower(self._graph, group, limits)
    )
    alone = program(Graph(limits))
    assert [x[:3] for x in shared.launches] == [x[:3] for x in alone.launches]
    assert shared.buffers == alone.buffers
