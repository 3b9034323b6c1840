"""The factorizations, judged by residuals and orthogonality on matrices chosen to be hard."""

import numpy as np
import pytest

import glarray as gl
from glarray._engine import flush
from glarray._routines.linalg import decompositions
from glarray._routines.linalg.factorizations import jacobi, loops, small as small_matrices
from glarray._schedule import heuristics
from tests.support import assert_same, sample

pytestmark = pytest.mark.numeric


def sizes(*small, large):
    """Two dtypes at a size that CI can afford, and three at a size that wants a GPU."""
    return pytest.mark.parametrize(
        ("dtype", "shape"),
        [
            *zip(["float32", "complex128"], small, strict=True),
            *(
                pytest.param(dtype, large, marks=pytest.mark.large)
                for dtype in ["float32", "float64", "complex64"]
            ),
        ],
    )


SQUARE = sizes((21, 21), (17, 17), large=(500, 500))
OBLONG = sizes((30, 21), (7, 10), large=(500, 500))


def adjoint(a):
    return a.conj().mT


def hard_matrices(shape, dtype):
    """By name, in double precision. All but those in `SINGULAR` have full rank."""
    wide = np.result_type(dtype, "f8")
    (m, n), rank, eps = shape, min(shape), np.finfo(dtype).eps
    extreme = 1e30 if eps > 1e-10 else 1e290
    random = sample(shape, wide)
    u, _, vh = np.linalg.svd(random, full_matrices=False)
    grading = np.geomspace(1, eps, max(shape))
    return {
        "random": random,
        "huge": random * extreme,
        "minute": random / extreme,
        "ill-conditioned": u * np.geomspace(1, 100 * eps, rank) @ vh,
        "orthogonal": u @ vh,
        "clustered": u * (1 + np.arange(rank) % 3) @ vh,
        "graded rows": random * grading[:m, None][::-1],
        "graded columns": random * grading[:n],
        "reversal": np.eye(m, n, dtype=wide)[::-1],
        "low rank": random[:, :3] @ random[:3],
        "Hilbert": 1 / (np.arange(m, dtype=wide)[:, None] + np.arange(n) + 1),
        "ones": np.ones(shape, wide),
        "zeros": np.zeros(shape, wide),
    }


SINGULAR = ("low rank", "Hilbert", "ones", "zeros")


class Stack:
    """The hard matrices as one batch, so that they also have to leave each other alone."""

    def __init__(self, shape, dtype, without=(), change=lambda a: a):
        matrices = {k: a for k, a in hard_matrices(shape, dtype).items() if k not in without}
        self.names = list(matrices)
        self.given = np.stack([change(a) for a in matrices.values()]).astype(dtype)
        self.a = self.given.astype(np.result_type(dtype, "f8"))
        # Rounding errors add like a random walk. Jacobi takes the longest: up to 30 n steps a row.
        self.bound = 4 * np.sqrt(max(shape)) * np.finfo(dtype).eps

    def run(self, function, *arguments):
        """The function's results in double precision, once computed with no download."""
        with gl.no_downloads():
            results = function(gl.asarray(self.given), *arguments)
            results = results if isinstance(results, tuple) else (results,)
            gl.evaluate(*results)
        assert all(np.finfo(x.dtype) == np.finfo(self.given.dtype) for x in results)
        return [np.asarray(x).astype(np.result_type(x.dtype, "f8")) for x in results]

    def assert_small(self, difference, beside=None):
        error = size(difference) / (1 if beside is None else np.maximum(beside, 1e-300))
        failed = {k: e for k, e in zip(self.names, error, strict=True) if not e <= self.bound}
        assert not failed, f"{failed} above {self.bound}"

    def assert_orthonormal(self, q):
        self.assert_small(adjoint(q) @ q - np.eye(q.shape[-1]), size(q))


def size(a):
    """The Frobenius norm of each matrix, or the largest element of each vector."""
    assert np.isfinite(a).all()
    return np.hypot.reduce(abs(a).reshape(len(a), -1), 1) if a.ndim == 3 else abs(a).max(1)


@SQUARE
def test_solve_and_slogdet(dtype, shape):
    stack = Stack(shape, dtype, without=SINGULAR)
    a, b = stack.a, sample((shape[0], 2), dtype, seed=1)
    (x,) = stack.run(gl.linalg.solve, b)
    stack.assert_small(a @ x - b, size(a) * size(x))
    (sign, logarithm), want = stack.run(gl.linalg.slogdet), np.linalg.slogdet(a)
    conditions = np.where(np.array(stack.names) == "ill-conditioned", np.linalg.cond(a), 1)
    stack.assert_small((sign - want.sign)[:, None], conditions * shape[0])
    stack.assert_small((logarithm - want[1])[:, None], conditions * shape[0] + abs(want[1]))


@SQUARE
def test_cholesky(dtype, shape):
    def positive(a):
        _, s, vh = np.linalg.svd(a)
        return adjoint(vh) * (s + 100 * np.finfo(dtype).eps * s[0]) @ vh

    stack = Stack(shape, dtype, without=["zeros"], change=positive)
    (lower,) = stack.run(gl.linalg.cholesky)
    assert_same(lower, np.tril(lower))
    stack.assert_small(lower @ adjoint(lower) - stack.a, size(stack.a))


@OBLONG
@pytest.mark.usefixtures("either_form")
def test_qr(dtype, shape):
    stack = Stack(shape, dtype)
    q, r = stack.run(gl.linalg.qr, "complete")
    assert_same(r, np.triu(r))
    stack.assert_orthonormal(q)
    stack.assert_small(q @ r - stack.a, size(stack.a))


@SQUARE
@pytest.mark.usefixtures("either_form")
def test_eigh(dtype, shape, monkeypatch):
    def hermitian(a):
        _, s, vh = np.linalg.svd(a)
        a = adjoint(vh) * (s * (-1) ** np.arange(len(s))) @ vh
        return (a + adjoint(a)) / 2

    stack = Stack(shape, dtype, change=hermitian)
    # One graded matrix would take the whole stack to Jacobi's method, which is the portable form.
    monkeypatch.setattr(decompositions, "_is_level", lambda a: gl.asarray(True))
    values, vectors = stack.run(gl.linalg.eigh)
    stack.assert_orthonormal(vectors)
    stack.assert_small(stack.a @ vectors - vectors * values[:, None], size(stack.a))
    stack.assert_small(values - np.linalg.eigvalsh(stack.a), size(values))


@OBLONG
@pytest.mark.usefixtures("either_form")
def test_svd(dtype, shape):
    stack, rank = Stack(shape, dtype), min(shape)
    u, values, vh = stack.run(gl.linalg.svd)
    assert (u.shape[2], vh.shape[1]) == shape
    stack.assert_orthonormal(u)
    stack.assert_orthonormal(adjoint(vh))
    stack.assert_small(u[..., :rank] * values[:, None] @ vh[:, :rank] - stack.a, size(stack.a))
    stack.assert_small(values - np.linalg.svdvals(stack.a), size(values))


@pytest.mark.compute
def test_custom_rotations_with_an_odd_number_of_blocks():
    a = sample((37, 37), "f4")
    a = a + a.T
    values, vectors = (x[0] for x in jacobi.eigh(gl.asarray(a[None]), True))
    u, lengths, vh = gl.linalg.svd(a)
    for left, middle, right in (vectors, values, vectors.mT), (u, lengths, vh):
        left, middle, right = map(np.asarray, (left, middle, right))
        assert_same(left * middle @ right, a, atol=2e-5)
        assert_same(left @ left.mT, np.eye(len(a), dtype="f4"), atol=5e-6)


def test_least_squares_with_many_rows():
    a, b = sample((70_000, 3), "f4"), sample(70_000, "f4", seed=1)
    for got, want in zip(gl.linalg.lstsq(a, b), np.linalg.lstsq(a, b), strict=True):
        assert_same(got, want, rtol=1e-5, atol=1e-8)


def test_norms_and_determinants_at_the_ends_of_the_range():
    rows = np.float32([[3e-37, 4e-37], [3e-20, 4e-20], [3, 4], [3e20, 4e20], [1.5e38, 2e38]])
    assert_same(gl.linalg.norm(rows, axis=1), np.hypot(*rows.T), rtol=1e-6)
    spread = np.diag(np.float32([1e30, 1e30, -2e-30, 1e-30]))
    assert_same(gl.linalg.det(spread), np.float32(-2), rtol=1e-4)


FACTORIZATIONS = ["inv", "cholesky", "qr", "eigh", "svd"]


def spent_on(name, n):
    a = sample((n, n), "f4")
    a = gl.asarray(a @ a.T + np.eye(n, dtype="f4"))
    before = gl.stats()
    result = getattr(gl.linalg, name)(a)
    gl.evaluate(*(result if isinstance(result, tuple) else [result]))
    return gl.stats() - before


@pytest.mark.parametrize("name", FACTORIZATIONS)
def test_only_dispatches_grow_with_the_size(name, device, planned):
    small, large, again = (spent_on(name, n) for n in (37, 53, 53))
    if device.backend == "compute":  # one for each panel of columns, or a few for each sweep
        assert large.dispatches <= (13 if name in FACTORIZATIONS[:3] else 300)
    else:
        assert large.dispatches > small.dispatches > 37
    assert small.compiles <= 32  # from cold, svd takes 29: it is two QRs and the rotations
    assert large.plans <= 16
    assert large.compiles <= 2
    assert (again.plans, again.compiles) == (0, 0)
    assert large.readbacks <= (1 if name in FACTORIZATIONS[:3] else 12)


@pytest.mark.usefixtures("either_form")
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_input_that_is_not_finite_ends(bad):
    a = np.eye(21, dtype="f4")
    a[7, 3] = bad
    for function in (gl.linalg.eigh, gl.linalg.svd, gl.linalg.pinv, gl.linalg.eigvals):
        with pytest.raises(np.linalg.LinAlgError):
            function(a)
    assert not np.isfinite(np.asarray(gl.linalg.qr(a).R)).all()


@pytest.mark.usefixtures("either_form")
def test_running_out_of_sweeps_is_an_error(monkeypatch):
    monkeypatch.setattr(jacobi, "MAX_SWEEPS", 1)
    graded = sample((21, 21), "f4") * np.geomspace(1, 1e-4, 21, dtype="f4")[:, None]
    graded = graded @ graded.T
    for function, n in (gl.linalg.eigh, 21), (gl.linalg.eigh, 4), (gl.linalg.svd, 21):
        with pytest.raises(gl.linalg.LinAlgError, match="did not converge"):
            function(graded[:n, :n])


@pytest.mark.parametrize("a", [sample((4, 4), "f8"), np.float32([[2, 1], [0, 3]])])
def test_eig_is_always_complex_and_counted_as_a_download(a, monkeypatch):
    monkeypatch.setattr(heuristics, "KNOWS_VALUES", False)
    before = gl.stats()
    got = (*gl.linalg.eig(a), gl.linalg.eigvals(a))
    assert (gl.stats() - before).downloads == 2
    for ours, theirs in zip(got, (*np.linalg.eig(a), np.linalg.eigvals(a)), strict=True):
        assert_same(ours, theirs + 0j, rtol=1e-15)
    with gl.no_downloads(), pytest.raises(RuntimeError):
        gl.linalg.eigvals(a)


def test_multi_dot_takes_the_cheap_order():
    column = gl.ones((1 << 20, 1), "f4")  # the other order needs a matrix of four terabytes
    assert (gl.linalg.multi_dot([column, column.T, column]) == 1 << 20).all()


def test_a_loop_is_recorded_whole_when_a_flush_is_due_and_spares_its_inputs(monkeypatch):
    monkeypatch.setattr(heuristics, "PENDING_NODES", 9)
    flush.flush()

    def body(k, total):
        term = gl.asarray(np.arange(5, dtype="i4")) * k
        for _ in range(30):
            term = -term
        return [total + term]

    start = gl.asarray(np.ones(5, "i4"))
    (total,) = loops.repeat(body, range(1, 5), start)
    assert_same(total, 1 + 10 * np.arange(5, dtype="i4"))
    assert_same(start, np.ones(5, "i4"))


def test_the_namespace_is_numpys():
    assert sorted(gl.linalg.__all__) == sorted(np.linalg.__all__)
    assert [name for name in dir(gl.linalg) if name[0] != "_"] == sorted(gl.linalg.__all__)


@pytest.mark.compute
@pytest.mark.parametrize("name", ["inv", "det", "cholesky", "eigvalsh"])
@pytest.mark.parametrize(("order", "dtype"), [(3, "float64"), (4, "complex64")])
def test_a_large_stack_of_small_matrices_has_the_same_bits(
    name, order, dtype, lower_limits, altered
):
    roots = sample((150, order, order), dtype)
    a = gl.asarray(roots @ adjoint(roots) + np.eye(order, dtype=dtype))
    lower_limits(software=False)
    usual = gl.asnumpy(getattr(gl.linalg, name)(a))
    altered(small_matrices, "LARGE", 0)
    assert_same(getattr(gl.linalg, name)(a), usual)
