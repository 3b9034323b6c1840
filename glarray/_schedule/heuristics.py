"""Every choice that changes speed and not results. Costs are in instructions, roughly."""

import math
from collections.abc import Collection

from glarray._graph.layout import Layout
from glarray._graph.limits import Limits

# What one element of a load, a reduction, and an op that only moves elements costs.
LOAD_COST = 3
REDUCE_COST = 10
INDEX_COST = 2

# Pending work is computed unasked at this many nodes, which bounds the time to plan it, or when it
# alone keeps this much memory alive, which is little beside any GPU's.
PENDING_NODES = 1024
PINNED_BYTES = 128 << 20
# A run of this many ops is nearly always found at just one point of a loop's body.
ANCHOR_LENGTH = 8
# A plan of a full backlog holds about a megabyte of the host's memory.
CACHED_PLANS = 256

# A direct kernel is a few kilobytes of text.
CACHED_DIRECT_KERNELS = 4096

# From this many elements on, what a plan saves in memory and traffic pays for it at once.
PLANNED_SIZE = 1 << 24
# From this many on, a kernel takes the device longer than it takes the host to record and launch.
_DEVICE_BOUND_SIZE = 1 << 18
STARTED_SIZE = _DEVICE_BOUND_SIZE
# A plan for fewer small nodes than this saves too few launches to matter.
_FEWEST_PLANNED_NODES = 16

# Small updates are launched when there are this many, which share one change of context. What
# they need is computed on demand, to this depth of recursion.
PENDING_UPDATES = 48
DEEPEST_DEMAND = 8

# A direct kernel ends sooner than a planned one, so that there are fewer kinds of them to compile.
# Each operand counts as this much code, for its load or its uniforms.
DIRECT_KERNEL_SIZE = 900
DIRECT_OPERAND_SIZE = 20
# Few direct kernels run more instructions than this for an element. Only a plan can cut long work.
DIRECT_ELEMENT_COST = 256

# A kernel ends at this much code, since compiling takes more than linear time.
KERNEL_SIZE = 1300

# A kernel also ends at this many reads of memory or uniforms in its code. llvmpipe gives each a
# branch of its own, and takes a quarter of a second over 160 of them but ten seconds over 1,300.
# Its fragment shaders take six times as long.
_SOFTWARE_READS = 160
_SOFTWARE_FRAGMENT_READS = 64
_HARDWARE_READS = 512

# Loop iterations for one invocation. Mesa 22 stops silently at 65,535, and the lanes of a chunk
# may multiply this by four.
ITERATIONS = 12288

# A dispatch would take this long at the device's peak speed. A real kernel is several times slower,
# and a desktop's watchdog allows two seconds.
_DISPATCH_SECONDS = 0.1
# The most instructions in a dispatch on any device: milliseconds on the fastest.
LONGEST_DISPATCH = 2.0**37
# So there is no need to know by how much a device is faster than this.
FULL_SPEED = LONGEST_DISPATCH / _DISPATCH_SECONDS
# A slab of a custom kernel has at least this many groups, which run side by side anyway.
FEWEST_GROUPS = 8

# From this many elements on a kernel's time outweighs a compile, so it may be specialized further.
LARGE = 1 << 20

# From this cost on, a kernel runs for longer than it takes to tell the device to start.
WORTH_STARTING = 2.0**26

# From this size on, a copy costs more than the dispatch of a few elements that would save it.
DEAR_COPY_BYTES = 64 << 10

# Whether the host folds scalars and keeps copies. Tests turn it off to reach the device's path.
KNOWS_VALUES = True
# A block of this size is read in little more time than one element. The host keeps the latest
# 16 MiB of them, and any so small that the objects around it weigh as much.
HOST_BLOCK_BYTES = 64 << 10
HOST_BLOCKS = 256
NEGLIGIBLE_BYTES = 1 << 10
# The copies of an array of up to this size follow writes of known elements.
FOLLOWED_BYTES = 8 * HOST_BLOCK_BYTES
# Folding more pending scalars than this, or reading more elements for it, is slower than a launch.
FOLDED_AFTER_READING = 32
READ_TO_FOLD = 4
# The range of an index is followed back through this many pending ops.
BOUNDS_DEPTH = 12
# A device finds the extremes of this many elements in less time than a readback takes.
ELEMENTS_PER_WAIT = 1 << 20

# A value this cheap hides behind the loads of the kernel that uses it.
_CHEAP = 12

# A chunk is the 16 bytes that a GPU loads at once, and at most four such loads of a wider array.
_CHUNK_BYTES = 16
_WIDEST_CHUNK_BYTES = 64
# Lanes repeat a loop's code. Past these sizes that costs more in compiling than wide loads gain.
_CHUNK_COST = 1200
_UNROLLED_SIZE = 2400
# An unrolled reduction keeps its elements in registers: one widest chunk of 32-bit words.
_MOST_UNROLLED = _WIDEST_CHUNK_BYTES // 4

# A kernel this cheap for each element waits for memory. See `coarsening` for the other three.
_MEMORY_BOUND = 48
_FAR_BYTES = 384 << 20
_MOST_COARSENING = 32
_COARSENED_GROUPS = 2048

# An operand of this many elements stays in the second-level cache.
_SMALL_OPERAND = 1 << 18
# Up to this many elements, one thread's loop is about as quick as several threads' barriers.
_SHORT_SPAN = 64
# The most elements for one thread, which bounds its work and the rounding error of a sum.
_LONGEST_SPAN = 256
# Each thread of a row should have more loads to issue than there are barriers to pass.
_ELEMENTS_PER_THREAD = 12
# What fills the largest GPUs.
_ENOUGH_GROUPS = 1024
_ENOUGH_INVOCATIONS = 1 << 17
# An integrated GPU has at most this fraction of their cores, so it needs fewer partial results.
_INTEGRATED_SHARE = 8

# A live value is recomputed, and not materialized, if it is this many times as large as its inputs,
# is large enough for its memory to matter, and costs no more than a round trip through it.
_EXPANSION = 8
EXPANSION_BYTES = 1 << 20
_EXPANSION_COST = 160


def longest_dispatch(limits: Limits, doubles: bool) -> float:
    """The instructions in one dispatch. A power of two seldom changes with the timing."""
    speed = min(limits.speed, limits.double_speed) if doubles else limits.speed
    return min(2.0 ** int(math.log2(min(speed, FULL_SPEED) * _DISPATCH_SECONDS)), LONGEST_DISPATCH)


def worth_trimming(count: int, room: int) -> bool:
    """Whether to copy a few positions out of a long array, which a selection would keep alive."""
    return room > 4096 and 8 * count < room


def selection_bytes(memory_limit: int | None) -> int:
    """How much the arrays behind pending selections may add up to."""
    return PINNED_BYTES if memory_limit is None else min(PINNED_BYTES, memory_limit // 4)


def cut_after(period: int) -> int:
    """The nodes between two flushes, for a loop with so many in a round, or for 0 any work."""
    return -(-PENDING_NODES // (4 * period)) * period if period else PENDING_NODES


def gains_from_a_plan(size: int, nodes: int, updates: int) -> bool:
    """Small work gains by fewer launches, and an update keeps its own in any plan."""
    return size >= _DEVICE_BOUND_SIZE or nodes >= _FEWEST_PLANNED_NODES * (1 + 2 * updates)


def keeps_coming(nodes: int, sightings: int, in_a_row: bool) -> bool:
    """Whether the same signatures have come often enough to look at the whole graph."""
    return sightings >= (1 if _is_a_long_loop(nodes, in_a_row) else 5)


def has_earned_a_plan(nodes: int, writes: int, sightings: int, in_a_row: bool) -> bool:
    """Whether a graph has since come often enough to pay for a plan, and for compiling it.

    A write keeps a kernel of its own in any plan, so it adds to the planning and not to the gain.
    """
    return sightings >= (1 if _is_a_long_loop(nodes, in_a_row) else 3) + writes // 2


def _is_a_long_loop(nodes: int, in_a_row: bool) -> bool:
    return in_a_row and nodes >= PENDING_NODES // 8


def direct_lanes(limits: Limits) -> int:
    """Elements that a lone thread of a direct reduction loads at a time."""
    return 1 if limits.software else 4


def row_lanes(size: int, limits: Limits) -> int:
    """Neighbouring elements that a row's thread takes at a time: a whole load of float32."""
    return 1 if limits.software and size < LARGE else _CHUNK_BYTES // 4


def cheaper_to_materialize(result: Layout, cost: int, uses: int, evaluations: float) -> bool:
    """Whether a round trip through memory beats computing a value `evaluations` times."""
    if uses == 1 and cost <= _CHEAP:
        return False
    round_trip = 24 + 16 * result.dtype.itemsize
    return (evaluations - result.size) * (cost - LOAD_COST) > result.size * round_trip


def is_expansion(result: Layout, largest_input: int, cost: int) -> bool:
    """Whether a value that the user holds is better recomputed, being a wide and cheap one."""
    return (
        result.size > _EXPANSION * largest_input
        and result.nbytes >= EXPANSION_BYTES
        and cost <= _EXPANSION_COST
    )


def worth_saving_from_a_write(size: int, overwritten: int) -> bool:
    """Whether to store a reader of an array before a write, so that the write is in place."""
    return 4 * size <= overwritten


def starves_the_device(invocations: int, iterations: int) -> bool:
    """Whether a loop inside a loop would leave a few invocations to do all of the work."""
    return iterations > 1024 and invocations < _ENOUGH_INVOCATIONS // 8


def lanes(itemsizes: Collection[int], cost: int) -> int:
    """Positions to a chunk, for a loop that streams through arrays with these item sizes."""
    if not itemsizes:
        return 1
    count = min(_CHUNK_BYTES // min(itemsizes), _WIDEST_CHUNK_BYTES // max(itemsizes))
    while count > 1 and count * cost > _CHUNK_COST:
        count //= 2
    return count


def worth_unrolling(lanes: int, code_size: int, limits: Limits) -> bool:
    """An integrated GPU waits for memory anyway, and its compiler may emulate each float64 op."""
    share = 64 if limits.software else _INTEGRATED_SHARE if limits.integrated else 1
    return lanes * code_size <= _UNROLLED_SIZE // share


def coarsening(groups: int, cost: int, nbytes: int, rereads: bool) -> int | None:
    """How many neighbouring groups' work to give to one. None leaves the loop out of the shader.

    Once a kernel touches hundreds of MiB, an H200 streams through GL's buffers nearly twice as fast
    if each group goes on for 128 KiB as if it ends after 4. A stencil needs its neighbours' rows to
    be still in the cache, and a kernel that does not wait for memory would only compile slowly.
    """
    if nbytes < _FAR_BYTES:
        return 1 if cost <= _MEMORY_BOUND else None
    if cost > 3 * _MEMORY_BOUND:
        return None
    return _clamp(
        groups // _COARSENED_GROUPS, 1, _MOST_COARSENING // 4 if rereads else _MOST_COARSENING
    )


def is_one_chunk(length: int, cost: int) -> bool:
    """Whether to write a short reduction out in full, which lets its loads leave outer loops."""
    return 1 < length <= _MOST_UNROLLED and length * cost <= _CHUNK_COST


def columns_at_once(columns: int, itemsize: int, fewest: int, code_size: int) -> int:
    """How many neighbouring columns an invocation should reduce in one loop; 1 for a loop each."""
    lanes = max(_CHUNK_BYTES // itemsize, fewest)
    lanes = lanes if columns // lanes >= LARGE // 32 else fewest
    return lanes if lanes * code_size <= _UNROLLED_SIZE // 4 else 1


def worth_tiling(rows: int, row: int) -> bool:
    return rows >= 256 and row >= 32


def reads(limits: Limits) -> int:
    if not limits.software:
        return _HARDWARE_READS
    return _SOFTWARE_READS if limits.cooperative else _SOFTWARE_FRAGMENT_READS


def iterations(limits: Limits) -> int:
    """A fragment has up to sixteen lanes where a compute invocation can make do with four."""
    return ITERATIONS if limits.cooperative else ITERATIONS // 4


def split_reduction(operand: Layout, rank: int, limits: Limits) -> tuple[int, int]:
    """The `span` and `threads_per_row` for reducing the last `rank` axes.

    No invocation takes more than `_LONGEST_SPAN` elements, which bounds both its work and the
    rounding error of a sum.
    """
    length = math.prod(operand.shape[-rank:])
    results = operand.size // length
    share = _INTEGRATED_SHARE if limits.integrated else 1
    groups, invocations = _ENOUGH_GROUPS // share, _ENOUGH_INVOCATIONS // share
    # A small operand is read from the cache in any order, and many threads finish in one pass.
    one_pass = operand.size <= _SMALL_OPERAND and length > _SHORT_SPAN and not limits.software
    by_columns = (
        results >= 8 and not one_pass and _densest_axis(operand) < len(operand.shape) - rank
    )
    if length <= _SHORT_SPAN // 2 or by_columns or not limits.cooperative:
        # Neighbouring invocations read neighbouring elements, each down its own column.
        # It may take several columns, so if there are partials there are twice as many.
        longest = _LONGEST_SPAN // 2 if by_columns and length > _LONGEST_SPAN else _LONGEST_SPAN
        span = _clamp(operand.size // invocations, _SHORT_SPAN, longest)
        return min(span, length), 1
    longest = limits.group_size * _LONGEST_SPAN
    # A row that takes two passes anyway is spread over more groups, unless barriers are dear.
    spreads = length > longest // 4 and not limits.software
    span = _clamp(operand.size // groups, longest // (16 if spreads else 4), longest)
    if results >= groups // 4:
        span = longest
    span = min(span, length)
    if span <= _SHORT_SPAN:
        return span, 2
    return span, _clamp(span // _ELEMENTS_PER_THREAD, 2, limits.group_size)


def _densest_axis(layout: Layout) -> int:
    axes = enumerate(zip(layout.shape, layout.strides, strict=True))
    steps = [(abs(stride), axis) for axis, (extent, stride) in axes if extent > 1 and stride]
    return min(steps)[1] if steps else len(layout.shape)


def _clamp(number: int, low: int, high: int) -> int:
    """The power of two at or below `number`, kept between two others."""
    return low if number <= low else high if number >= high else 1 << number.bit_length() - 1


# Recording: the choices that `_array` makes before there is a graph to schedule.

# An overlay computes every input at every position, so more arrays than this are joined in groups.
FUSED_JOINS = 4
# A slab is this fraction of a binding, which leaves room for wider intermediate results.
SLABS_TO_A_BINDING = 8
# The most threads for one row of a reduction whose span is cut short, so that each still has work.
FEW_THREADS = 4
# The elements that an invocation of a scan takes down a column: what one short reduction does.
SCAN_COLUMN_RUN = 64
# Those that it takes along a row, by item size: about 64 bytes, and odd to avoid bank conflicts.
SCAN_ROW_RUNS = {4: 17, 8: 9, 16: 5}
# One group finds the positions in a mask of so many tiles in about the time of a second launch.
COMPACTION_TILES = 8
# So many values take that group less time to fetch than a launch of a gather does.
COMPACTED_ROWS = 1 << 12
# A longer mask has at most this many groups, whose counts are read back together.
COMPACTION_GROUPS = 1024
# A chain of more elementwise ops than this is worth the wait to run on the selected rows alone.
SELECTION_DEPTH = 32
# So many selections stay pending whatever they keep alive, which is enough for most expressions.
LATEST_SELECTIONS = 4
# Each counts as at least this much, which bounds their number too.
LEAST_SELECTION_BYTES = 16 << 10
# How much of its expression a mask remembers, to be known when it is computed again.
MASK_EXPRESSION_NODES = 24
