"""The routines' choices that change speed, and results by rounding at most.

A bound that a driver or a shader imposes stands beside the code that it limits.
"""

from typing import NamedTuple

from glarray._graph.dtypes import DType
from glarray._graph.limits import Limits

# A model of a large GPU: its processors, the multiply-adds that each does in a clock cycle, and the
# cycles that one more launch and a byte of traffic cost.
_PROCESSORS = 132
_PRODUCTS_A_CYCLE = 128
_LAUNCH_CYCLES = 60_000
_BYTE_CYCLES = 1 / 1000


def _processors(limits: Limits) -> int:
    return 8 if limits.software or limits.integrated else _PROCESSORS


# Matrix products

# The portable form is quicker for fewer terms in all, since it fuses with its neighbours, and for
# matrices so thin or so small that most of a tile would be empty. A discrete GPU takes the kernel
# for a fraction of those terms, since its time goes into launches, and it compiles quickly.
TILED_MATMUL_TERMS = 1 << 23
DISCRETE_MATMUL_FRACTION = 1 / 16
TILED_MATMUL_SIDE = 8
TILED_MATMUL_ELEMENTS = 512
# A reduction stores a partial for about this many terms, so longer portable products are split.
PORTABLE_MATMUL_SPAN = 256
# An invocation's sums where float64 is emulated, and each is hundreds of instructions to compile.
_EMULATED_SUMS = 8
# A small result is split along the inner axis to fill the device, but not into shorter spans.
SHORTEST_MATMUL_SPAN = 128
# The terms that are added in order, before their sum joins the total.
MATMUL_BLOCK = 128
# For each inner element a processor waits for some cycles, and for as long as one warp works.
_WAITING_CYCLES, _WARP = 10, 32


def suits_tiles(batches: int, rows: int, columns: int, inner: int, limits: Limits) -> bool:
    fraction = 1 if limits.software or limits.integrated else DISCRETE_MATMUL_FRACTION
    return (
        batches * rows * columns * inner >= TILED_MATMUL_TERMS * fraction
        and min(rows, columns, inner) >= TILED_MATMUL_SIDE
        and rows * columns >= TILED_MATMUL_ELEMENTS
    )


class Tiling(NamedTuple):
    """How a group of the matrix product's kernel covers a tile of the result."""

    rows: int
    columns: int
    row_threads: int
    column_threads: int
    depth: int
    """The inner elements that pass through shared memory at a time."""
    stages: int
    """With two, one set of them is written while the other is read, which spares a barrier."""
    speed: float
    """The fraction of the device's arithmetic that it reaches on a large product."""
    blocked: bool = True
    """Whether it has the registers for a second set of sums, to which it carries each block."""

    @property
    def threads(self) -> int:
        return self.row_threads * self.column_threads

    def tiles(self, rows: int, columns: int) -> int:
        return -(-rows // self.rows) * -(-columns // self.columns)

    def fits(self, lanes: int, limits: Limits) -> bool:
        packs = self.stages * self.depth * ((self.rows + self.columns) // lanes + 2)
        return 16 * packs <= limits.shared_bytes and self.threads <= limits.invocations


# By the lanes of a pack. Large tiles use each load more often, and small ones waste less at edges.
TILINGS = {
    4: (
        Tiling(128, 128, 16, 16, 8, 2, 0.68, blocked=False),
        Tiling(64, 64, 8, 16, 16, 1, 0.55),
        Tiling(32, 64, 8, 16, 16, 2, 0.45),
        Tiling(32, 32, 8, 8, 16, 1, 0.3),
        Tiling(16, 128, 4, 32, 16, 1, 0.35),
        Tiling(128, 16, 32, 4, 16, 1, 0.35),
    ),
    2: (
        Tiling(64, 64, 8, 16, 8, 2, 0.6),
        Tiling(32, 64, 8, 16, 16, 1, 0.57),
        Tiling(32, 32, 8, 16, 16, 1, 0.45),
        Tiling(16, 128, 4, 32, 8, 1, 0.4),
        Tiling(64, 16, 16, 8, 16, 1, 0.4),
    ),
    1: (Tiling(32, 64, 8, 16, 8, 1, 0.66), Tiling(16, 16, 8, 8, 8, 1, 0.53)),
}


def pack_lanes(dtype: DType) -> int:
    """The elements in 16 bytes of shared memory, where float16 is kept as float32."""
    return min(16 // dtype.itemsize, 4)


def product_cost(dtype: DType) -> int:
    """What a multiplication and an addition cost, against float32."""
    return 4 // pack_lanes(dtype) * (2 if dtype.kind in "ci" else 1)


def matmul_tiling(
    batches: int, rows: int, columns: int, inner: int, dtype: DType, limits: Limits, emulated: bool
) -> tuple[Tiling, int]:
    """The tiling that should take least time, and the inner elements for one group."""
    lanes, processors, choices = pack_lanes(dtype), _processors(limits), []
    partial_cycles = batches * rows * columns * 16 / lanes * _BYTE_CYCLES
    for tiling in TILINGS[lanes]:
        sums = tiling.rows * tiling.columns // tiling.threads
        if not tiling.fits(lanes, limits) or (emulated and sums > _EMULATED_SUMS):
            continue
        tiles = batches * tiling.tiles(rows, columns)
        step = tiling.rows * tiling.columns * product_cost(dtype) / _PRODUCTS_A_CYCLE / tiling.speed
        for groups in 0, processors, 2 * processors, 4 * processors:
            partials = max(min(groups // tiles, inner // SHORTEST_MATMUL_SPAN), 1)
            span = -(-inner // (partials * tiling.depth)) * tiling.depth
            turns = -(-tiles * partials // processors)
            cycles = span * ((turns + _WARP / tiling.threads) * step + _WAITING_CYCLES)
            if partials > 1:
                cycles += _LAUNCH_CYCLES + partials * partial_cycles
            choices.append((cycles, tiling, span))
    return min(choices)[1:]


# Unless asked to optimize, `einsum` multiplies from left to right, so that nothing overflows where
# NumPy's does not. Another order has to save this fraction of the work, and this many products.
EINSUM_FRACTION_SAVED = 0.5
EINSUM_PRODUCTS_SAVED = 1 << 20

# Fourier transforms

# A portable pass takes as many products for each element as its radix. Small primes are combined
# up to the first of these, and a prime above the second is left to Bluestein's algorithm.
COMBINED_RADIX = 16
LARGEST_PRIME_RADIX = 61
# The passes and transforms whose coefficients stay on the device, and the most that a pass has.
CACHED_FOURIER_TABLES = 32
FOURIER_TABLE_BYTES = 200 << 10
# Bluestein's coefficients cost as much as a transform, so a few lengths keep theirs, if this small.
CACHED_CHIRPS = 2
CACHED_CHIRP_BYTES = 32 << 20
# A strided pass moves at least this many neighbouring bytes, and more if its tile has room.
SHORTEST_FOURIER_RUN, WANTED_FOURIER_RUN = 32, 64
# The bytes of shared memory that a pass may take, and its invocations.
FOURIER_TILES = {16 << 10: 256, 32 << 10: 512, 48 << 10: 512}
# A software driver has one tile, since compiling is slow, and few invocations, since barriers are.
_SOFTWARE_FOURIER_THREADS = 128
MIRROR_THREADS = 128


class FourierTile(NamedTuple):
    nbytes: int
    threads: int
    columns: int


def largest_fourier_tile(limits: Limits) -> int:
    return max(nbytes for nbytes in FOURIER_TILES if nbytes <= limits.shared_bytes)


def fourier_columns(run_bytes: int, stride: int, dtype: DType) -> int:
    """The columns that make a run of neighbouring bytes, if so many lie side by side."""
    return min(run_bytes // dtype.itemsize, 1 << (stride - 1).bit_length())


def fourier_tile(
    points: int, columns: int, stride: int, dtype: DType, limits: Limits
) -> FourierTile:
    """The smallest tile with long enough runs, and as many columns as leave enough groups."""
    column_bytes, largest = points * dtype.itemsize, largest_fourier_tile(limits)
    wanted = fourier_columns(WANTED_FOURIER_RUN, stride, dtype)
    while wanted * column_bytes > largest:
        wanted //= 2
    if limits.software:
        nbytes, threads = largest, _SOFTWARE_FOURIER_THREADS
    else:
        nbytes = min(nbytes for nbytes in FOURIER_TILES if nbytes >= wanted * column_bytes)
        threads = min(FOURIER_TILES[nbytes], 1 << limits.invocations.bit_length() - 1)
    most = min(nbytes // column_bytes, threads // 2, columns // (2 * _processors(limits)))
    return FourierTile(nbytes, threads, 1 << max(most, wanted).bit_length() - 1)


# Sorting and searching

# A group that fills or empties a table in shared memory takes a span long enough to pay for that.
# Spans grow once there are so many groups, until an invocation nears llvmpipe's cap on iterations.
SHORTEST_SPAN = 1 << 12
LONGEST_SPAN = 1 << 17
SPAN_GROUPS = 1024


def span_for(size: int) -> int:
    """The elements for each such group."""
    return min(-(-size // (SPAN_GROUPS * SHORTEST_SPAN)) * SHORTEST_SPAN, LONGEST_SPAN)


# The longest row that is sorted in shared memory.
SHORT_ROW = 2048
# An invocation's records in a radix sort, by item size. Longer runs take more registers and shared
# memory, which leaves room for fewer groups at a time. A small sort has a run that compiles sooner.
RADIX_RUNS = {4: 16, 8: 8}
SHORT_RADIX_RUN = 4
# Groups take several tiles once there are this many, which keeps the table of counts small.
RADIX_GROUPS = 2048
# A group adds up the counts of this many spans in less time than a launch to do so would take.
FEW_RADIX_SPANS = 32
# From this many 64-bit keys on, a pass of the radix sort takes as long as reading their range back.
MEASURED_KEYS = 1 << 20
# A longer line of them takes more passes in place of gathers. On an H200 a random read is about
# 75 times slower from 640 MiB than from 64.
LONGEST_GATHERED_LINE = 1 << 25
# Keys that tie in their high bits are ordered by comparing each pair, if there are at most so many.
MOST_TIES = 128
TIES_SPAN = 2048
# The elements that an invocation loads at a time in a large selection or search for extremes.
READ_RUN = 8
# From this many elements on, `argmax` by reductions takes several more launches than its kernel.
EXTREME_KERNEL_SIZE = 1 << 16
# `unique` counts integers in place of sorting them if there are at least this many, which repays
# reading their range back, and if the range is no longer than the array.
COUNTED_UNIQUE = 1 << 12
# The top of a binary search lies in this much shared memory.
SEARCH_TREE_BYTES = 16 << 10
# A portable search takes a multiple of this many steps, so that most lengths share a kernel.
SEARCH_STEPS = 8
# Comparing with each of this many test elements is one pass, where sorting them is several.
FEW_TEST_ELEMENTS = 16

# Images

# The host keeps what it has worked out for so many windows, since that takes as long as a launch.
CACHED_WINDOWS = 64
# The shared memory for a tile. With the larger, an H200 runs half as many groups at a time, and
# takes twice as long.
WINDOW_TILE_BYTES = (16 << 10, 32 << 10)
# A tile narrower than this wastes what each load fetches, and its rows share memory banks.
WINDOW_TILE_WIDTH = 32
# The sizes of the sorting networks for a rank in a window. Each is a shader of its own.
MEDIAN_NETWORKS = (9, 27, 49)
# The portable form sorts larger windows than this, so many taps at a time.
PORTABLE_NETWORK = 27
SORTED_TAPS = 1 << 22
# An erosion by a box of more taps than this goes axis by axis.
SEPARATED_BOX = 27
# A repeated erosion reads back whether it has ended once in so many steps.
STEPS_TO_A_CHECK = 8
# An element looks back over at most this many for the start of its run.
RUN_SPAN = 32
# Each launch of a distance transform settles 2^3 times as many elements as the one before.
DISTANCE_LEVEL_BITS = 3
# Its portable form tries so many candidates in one reduction, which then needs no partial results.
DISTANCE_CANDIDATES = 64


def window_tile_cost(cells: int, taps: int, room: int) -> int:
    """Loading a cell takes about as long as eight taps do, and starting a group as 512 cells."""
    return (8 * (cells + 512) + taps) * room


# Sparse arrays

# One invocation adds up at most this many terms of a row. An odd number keeps neighbours in
# different memory banks. The portable form pads every row to the longest, so it cuts them sooner.
LONGEST_SEGMENT = 127
LONGEST_PORTABLE_SEGMENT = 16
# A group keeps this much of a product's terms in shared memory.
SEGMENT_TILE_BYTES = 8 << 10
# One invocation merges two rows with at most this many entries in all, or for a product up to so
# many rows. Fewer leave room for more invocations.
LONGEST_MERGED_ROW = 256
MERGED_WAYS = (8, 32)
# Any other product of two sparse arrays sorts about this many terms at a time.
SPARSE_PRODUCT_TERMS = 1 << 24
# An iterative method reads its flag after this many steps, so the host records ahead of the device.
STEPS_BETWEEN_READS = 8
# GMRES reads a multiple of this many vectors of its basis, so that few kernels serve all steps.
BASIS_STEP = 4

# Distances

# `pdist` works out this many at a time, of which it keeps those above the diagonal.
DISTANCE_SLAB = 1 << 23
# From this many distances on, features are taken in runs that a reduction needs no partials for.
MANY_DISTANCES = 1 << 18
DISTANCE_FEATURES = 256

# Counting and convolving

# Up to this many bins, or pairs of a key and a bin, comparing each pair is quicker than sorting.
FEW_BINS = 32
FEW_PAIRS = 1 << 18
# The bins that a group keeps in shared memory, for floats and for integers.
FLOAT_SLOTS = 1024
INTEGER_SLOTS = 2048
# The terms that an invocation loads before it adds them, in a large sum by key.
TERM_RUN = 4
# A long portable correlation goes in slabs of this many products, which bounds its partials.
CORRELATION_PRODUCTS = 1 << 30
# The portable form is quicker for fewer taps, since it fuses, and for fewer results than this.
TILED_CORRELATION_TAPS = 8
TILED_CORRELATION_RESULTS = 64
# A group's invocations, the results of each by item size, and the taps that it holds at a time.
CORRELATION_THREADS = 128
CORRELATION_RUNS = {4: 9, 8: 7, 16: 3}
CORRELATION_CHUNK = 128


def is_sparse(keys: int, rows: int, bins: int) -> bool:
    """Whether a sum of floats by key should give bins only to the rows that the keys name."""
    return rows > 4 * keys and bins >= 1 << 16


def correlation_partials(results: int, taps: int) -> int:
    """Into how many spans to split the taps, so that few results still fill the device."""
    groups = -(-results // (CORRELATION_THREADS * CORRELATION_RUNS[8]))
    return max(min(8 * _PROCESSORS // groups, taps // (4 * CORRELATION_CHUNK)), 1)


# Recursive filters

# An invocation filters a chunk. Chunks grow once there are this many, which leaves less to scan.
FILTER_CHUNKS = 1 << 16
SHORTEST_FILTER_CHUNK = 32
LONGEST_FILTER_CHUNK = 512


def filter_chunk(size: int) -> int:
    """A power of two, so that few matrices serve all sizes."""
    chunk = 1 << max((size // FILTER_CHUNKS).bit_length() - 1, 0)
    return min(max(chunk, SHORTEST_FILTER_CHUNK), LONGEST_FILTER_CHUNK)


# The chunks that one level of the scan joins, in as many steps.
FILTER_CARRY_RUN = 64
# The portable form takes a product for each sample of a chunk.
PORTABLE_FILTER_CHUNK = 32
# Second-order sections that share a pass, and the highest order whose numerator shares one.
FILTER_SECTIONS = 4
SHORT_FILTER = 32


# Convolutions of any rank


def suits_window_tiles(results: int, taps: int) -> bool:
    """Whether the images' kernel repays reading the taps back, which it needs on the host."""
    return results >= 1 << 16 and taps <= 1 << 12


def spectra_are_quicker(products: int, full_size: int) -> bool:
    """Direct sums keep a NaN local, so they get the benefit of the doubt."""
    return products > max(512 * full_size, 1 << 24)


def convolution_block(length: int, taps: int) -> int | None:
    """The length of the overlapping blocks, if a signal is long enough to be cut into some."""
    block = max(1 << (4 * taps - 1).bit_length(), 1024)
    return block if length >= 8 * block else None
