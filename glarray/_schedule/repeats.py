"""Lowering each kind of fusion group once. The graph of a loop holds the same few many times."""

from collections.abc import Hashable

from glarray._graph.limits import Limits
from glarray._schedule.accesses import Window
from glarray._schedule.fusion_group import FusionGroup
from glarray._schedule.graph import Vertex
from glarray._schedule.indices import Affine, Role
from glarray._schedule.lower import Kernel, lower


class _Description:
    """All that lowering reads of a group, with its slots and symbols numbered as they are met."""

    def __init__(self, graph: list[Vertex], fusion: FusionGroup) -> None:
        self.slots: dict[int, int] = {}
        self.symbols: dict[int, int] = {}
        loops = fusion.loops
        key: list[Hashable] = [fusion.writes, fusion.iterations, fusion.row_loop is None]
        key += ((self._slot(slot), _plain(element)) for slot, element, _ in fusion.outputs)
        for (slot, index), step in fusion.steps.items():
            guards = tuple((_plain(guarded), extent) for guarded, extent in step.guards)
            loop = loops.index(step.loop) if step.loop else None
            key.append((self._slot(slot), _plain(index), *map(_plain, step.sources), guards, loop))
        for slot in list(self.slots):
            key.append(graph[slot].signature)
            for edge in graph[slot].edges:
                symbol = None if edge.symbol is None else self._symbol(edge.symbol)
                renamed = edge._replace(source=self._slot(edge.source), symbol=symbol)
                key += renamed, graph[edge.source].signature.result
        renumberings = {Role.LOOKUP: self._slot, Role.OFFSET: self._symbol}
        for variable in fusion.space.variables:
            number = renumberings.get(variable.role, int)(variable.number)
            key.append((variable.role, number, _plain(variable.argument)))
        for each in loops:
            key += each.reduction, _plain(each.partial), tuple(c.order for c in each.coordinates)
            key.append(frozenset(c.order for c in each.within))
        self.key = tuple(key)

    def _slot(self, slot: int) -> int:
        return self.slots.setdefault(slot, len(self.slots))

    def _symbol(self, symbol: int) -> int:
        return self.symbols.setdefault(symbol, len(self.symbols))


def _plain(index: Affine) -> Hashable:
    return index.constant, *[(variable.order, factor) for variable, factor in index.terms]


class Repeats:
    """The kernels of one graph's groups."""

    def __init__(self, graph: list[Vertex], limits: Limits) -> None:
        self._graph = graph
        self._limits = limits
        self._firsts: dict[Hashable, tuple[_Description, list[Kernel]]] = {}

    def lower(self, fusion: FusionGroup) -> list[Kernel]:
        this = _Description(self._graph, fusion)
        if this.key not in self._firsts:
            self._firsts[this.key] = this, lower(self._graph, fusion, self._limits)
        first, kernels = self._firsts[this.key]
        slots = dict(zip(first.slots, this.slots, strict=True))
        symbols = dict(zip(first.symbols, this.symbols, strict=True))
        return [_renamed(kernel, slots, symbols) for kernel in kernels]


def _renamed(kernel: Kernel, slots: dict[int, int], symbols: dict[int, int]) -> Kernel:
    def moved(windows: list[Window]) -> list[Window]:
        return [window._replace(slot=slots[window.slot]) for window in windows]

    return kernel._replace(
        constants=[(word, slots[slot]) for word, slot in kernel.constants],
        offsets=[(word, symbols[symbol]) for word, symbol in kernel.offsets],
        inputs=moved(kernel.inputs),
        outputs=moved(kernel.outputs),
        protected=frozenset(slots[slot] for slot in kernel.protected),
    )
