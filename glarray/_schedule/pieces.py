"""Cutting a kernel that is too large for one dispatch into pieces.

A piece covers a box of the kernel's outer loop. Boxes are halved until each reaches no more of any
array than a binding holds, counts in 32 bits, and is short enough for a desktop's watchdog.
"""

import math
from collections import Counter, defaultdict

from glarray._graph.limits import MAX_INDEX, Limits
from glarray._graph.node import Tuned
from glarray._schedule import heuristics
from glarray._schedule.accesses import is_looked_up, loads_of, stores_of, window_of
from glarray._schedule.draft import Draft
from glarray._schedule.graph import Vertex
from glarray._schedule.indices import ZERO, Affine, Role, Variable, alone, combine, unguarded

_MOST_PIECES = 1 << 14
# A cut at a multiple of this leaves both halves whole chunks to store.
_ROUND = 256
# Fewer would be no quicker, since they run side by side.
_FEWEST_GROUPS = 8


def cut(graph: list[Vertex], draft: Draft, limits: Limits) -> list[Draft]:
    if not limits.cooperative or not _weights(graph, draft, limits):
        return [draft]
    longest = max(nest.size for nest in draft.nests)
    least = max(draft.effort(graph) / heuristics.LONG_EFFORT, longest / MAX_INDEX)
    pieces: list[Draft] = []
    boxes = [[range(coordinate.number) for coordinate in draft.outer.coordinates]]
    while boxes:
        if max(least, len(pieces)) > _MOST_PIECES:
            raise MemoryError(
                f"a step over {draft.outer.size:,} results would take more than the limit of "
                f"{_MOST_PIECES:,} dispatches"
            )
        box = boxes.pop()
        piece = _restricted(graph, draft, box)
        weights = _weights(graph, piece, limits)
        if not weights:
            pieces.append(piece)
            continue
        open_axes = [axis for axis, span in enumerate(box) if len(span) > 1]
        axis = open_axes[piece.outer.coordinates.index(weights.most_common(1)[0][0])]
        half = len(box[axis]) // 2
        half -= half % _ROUND if half > _ROUND else 0
        for span in (box[axis][half:], box[axis][:half]):
            boxes.append([*box[:axis], span, *box[axis + 1 :]])
    return pieces


def shares_of(tuned: Tuned) -> list[range]:
    """The groups of a hand-written kernel, in runs that are short enough for a dispatch."""
    count = min(math.ceil(tuned.effort / heuristics.LONG_EFFORT), _MOST_PIECES) or 1
    share = max(-(-tuned.groups // count), _FEWEST_GROUPS)
    return [range(tuned.groups)[first : first + share] for first in range(0, tuned.groups, share)]


def _weights(graph: list[Vertex], draft: Draft, limits: Limits) -> Counter[Variable]:
    """How much halving each outer coordinate would help. Empty if the draft fits as it is."""
    outer = draft.outer.coordinates
    team = draft.team.run.team if draft.team and draft.team.run else 1
    if outer and (
        draft.outer.size * team > MAX_INDEX // 2 or draft.effort(graph) > heuristics.LONG_EFFORT
    ):
        return Counter(outer[:1])
    too_wide = [nest.position for nest in draft.nests if nest.size > MAX_INDEX]
    too_wide += [
        variable.argument
        for variable in draft.space.variables
        if variable.role in (Role.WRAPPED, Role.QUOTIENT)
        and variable.argument.bounds()[1] > MAX_INDEX
    ]
    for index in too_wide:
        if weights := _influences(draft, index):
            return weights
    for access in loads_of(graph, draft) + stores_of(graph, draft):
        reach = window_of(graph, access, limits).nbytes
        movable = not limits.binds(reach) and not is_looked_up(access.address)
        if movable and (weights := _influences(draft, access.address)):
            return weights
        limits.check_reach(reach)
    return Counter()


def _influences(draft: Draft, index: Affine) -> Counter[Variable]:
    """How far each outer coordinate moves an index, if only by choosing a part of a reduction."""
    weights: Counter[Variable] = Counter()
    for variable, factor in unguarded(index).terms:
        movers = set(variable.coordinates)
        for nest in reversed(draft.nests):
            if not movers.isdisjoint(nest.coordinates):
                movers |= nest.part.coordinates()
        for coordinate in draft.outer.coordinates:
            if coordinate in movers:
                weights[coordinate] += abs(factor) * variable.high
    return weights


def _restricted(graph: list[Vertex], draft: Draft, box: list[range]) -> Draft:
    """The same nodes, computed over a box of the outer loop."""
    piece = Draft(draft.order, tuple(map(len, box)), draft.writes)
    piece.is_piece = True
    free = iter(piece.outer.coordinates)
    meanings = {
        coordinate: (alone(next(free)) if len(span) > 1 else ZERO).shifted(span.start)
        for coordinate, span in zip(draft.outer.coordinates, box, strict=True)
    }

    def translated(index: Affine) -> Affine:
        parts = [meanings.get(variable, ZERO) for variable, _ in index.terms]
        return combine(parts, [factor for _, factor in index.terms], index.constant)

    if draft.team and draft.team.run:
        piece.team = piece.nest_for(draft.team.run, translated(draft.team.part))
        # Outputs are dense, so the team's last coordinate can stand for its whole position.
        meanings[draft.team.coordinates[-1]] = piece.team.position
    piece.outputs = [
        output._replace(element=translated(output.element)) for output in draft.outputs
    ]
    needed: defaultdict[int, dict[Affine, None]] = defaultdict(dict)
    for output in piece.outputs:
        needed[output.slot][output.element] = None
    for slot in sorted({slot for slot, _ in draft.steps}, reverse=True):
        for index in needed[slot]:
            step = piece.compute(slot, graph[slot], index)
            for edge, source in zip(graph[slot].edges, step.sources, strict=True):
                if not edge.loads:
                    needed[edge.source][source] = None
    return piece
