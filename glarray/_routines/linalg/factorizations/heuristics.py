"""The factorizations' choices that change speed, and results by rounding at most."""

# The columns of a panel. Wider ones take fewer launches, but leave more steps to a single group.
PANEL_WIDTH = 16
# Matrices up to this order take one invocation each, with up to so many right-hand sides.
SMALL_ORDER = 12
SMALL_SIDES = 16
# Up to this order a large stack gains by a kernel that is compiled for its sizes.
FIXED_ORDER = 4
# What an invocation of LU keeps in registers: its rows of a strip of the panel's columns.
STRIP_BYTES = 256
# The same for QR, whose groups are half as large. Longer columns than these go block by block.
HOUSEHOLDER_STRIP_BYTES = 512
MOST_ROWS_UNBLOCKED = 2048
# The side of a tile in Cholesky's factorization and in substitution, if the device has room.
TRIANGULAR_TILE = 32
# Up to this many right-hand sides take a group each, which loads a run of steps at a time.
SEPARATE_SIDES = 4
SUBSTITUTION_RUN = 16
# Reflections are applied by matrix products, this many at a time.
REFLECTIONS_AT_ONCE = 256
# The rows of a group in the reduction to tridiagonal form, and the steps in its replayed plan.
TRIDIAGONAL_BAND = 4
REPLAYED_STEPS = 32
# A very tall matrix is cut into blocks of at least this many rows, whose QRs run side by side.
TALL_BLOCK_ROWS = 1024
# Least squares factors its right-hand sides with the matrix, up to this many or as many as columns.
FEW_SIDES = 64
# A long run of launches goes to the device this many at a time.
LAUNCHES_AT_ONCE = 24
# The rows of a block in a Jacobi sweep. Its square is the size of a group.
JACOBI_BLOCK = 16
# A sweep of more rows keeps the device busy for long enough to be recorded anew each time.
MOST_ROWS_REPLAYED = 2048


def elimination_threads(rows: int) -> int:
    """The size of a group of LU: one for each row, in few sizes, since each is compiled."""
    return next((threads for threads in (32, 64, 256) if rows <= threads), 512)


def householder_threads(rows: int) -> int:
    return 64 if rows <= 64 else 256 if rows <= 8192 else 512


def tridiagonal_threads(rows: int) -> int:
    return 32 if rows <= 64 else 256


def substitution_band(sides: int) -> int:
    """The rows that a launch solves. More save traffic, but leave more to a single group."""
    return 64 if sides <= 512 else 128


def secular_lanes(poles: int) -> int:
    """The invocations that share the sums for one eigenvalue."""
    return min(max(poles // 8, 1), 32)


def cholesky_lag(rows: int) -> int:
    """The tiles of steps that a tile takes at once. More save traffic, but make a launch longer."""
    return min(1 + rows // 1024, 8)
