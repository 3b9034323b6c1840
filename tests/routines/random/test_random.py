"""The stream behind `glarray.random`, its generators, and sampling from arrays."""

import copy
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import glarray as gl
from glarray._routines.random.stream import Draws
from tests.support import INTEGERS, assert_same

WORD = 2**32 - 1
# Random123's known answers (tests/kat_vectors): four words of counter, two of key, four of result.
KNOWN_ANSWERS = [
    "00000000 00000000 00000000 00000000 00000000 00000000 6627e8d5 e169c58d bc57ac4c 9b00dbd8",
    "ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 408f276d 41c83b0e a20bc7c6 6d5451fd",
    "243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0 d16cfe09 94fdcceb 5001e420 24126ea1",
]


def philox(position, draw, key):
    """128 bits, in Python's integers."""
    a, b, c, d = position & WORD, position >> 32, draw & WORD, draw >> 32
    for n in range(10):
        first, second = a * 0xD2511F53, c * 0xCD9E8D57
        a = (second >> 32 ^ b ^ key + n * 0x9E3779B9) & WORD
        c = (first >> 32 ^ d ^ (key >> 32) + n * 0xBB67AE85) & WORD
        b, d = second & WORD, first & WORD
    return a | b << 32 | c << 64 | d << 96


def expected_bits(seed, draw, count=50):
    key = int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
    return [philox(position, draw, key) for position in range(count)]


def assert_equally_likely(outcomes, kinds):
    counts = np.unique(outcomes, axis=0, return_counts=True)[1]
    assert len(counts) == kinds and stats.chisquare(counts).pvalue > 1e-4, counts


@pytest.mark.parametrize("line", KNOWN_ANSWERS)
def test_philox_gives_the_published_answers(line, device, monkeypatch):
    words = np.array([int(word, 16) for word in line.split()], np.uint32)
    position, draw, key, low, high = words.view(np.uint64).tolist()
    assert philox(position, draw, key) == low | high << 64

    stream = gl.random.default_rng()._stream
    monkeypatch.setattr(stream, "advance", lambda: (draw, key))
    monkeypatch.setattr(
        "glarray._array.primitives.iota", lambda *_: gl.asarray(np.uint64(position))
    )
    draws = Draws(stream, (), np.dtype(float), device)
    assert (int(draws.bits()), int(draws.up_to(2**64 - 1))) == (low, high)


@pytest.mark.numeric
def test_a_seed_fixes_every_bit_of_uniform_floats():
    rng = gl.random.default_rng(7)
    doubles = [np.array([(b % 2**64 >> 11) / 2**53 for b in expected_bits(7, n)]) for n in (0, 1)]
    assert_same(rng.random((5, 10)), doubles[0].reshape(5, 10))
    assert_same(rng.uniform(0.1, 7, 50), 0.1 + (7 - 0.1) * doubles[1])
    singles = np.array([(b % 2**64 >> 40) / 2**24 for b in expected_bits(7, 2)], "float32")
    assert_same(rng.random(50, "float32"), singles)
    assert rng.bytes(13) == b"".join(b.to_bytes(16, "little")[:8] for b in expected_bits(7, 3))[:13]


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int64", "uint64"])
def test_a_seed_fixes_integers(dtype):
    least, most = (np.iinfo(dtype).min, np.iinfo(dtype).max) if dtype in INTEGERS else (0, 1)
    for low, high in [(least, most + 1), (most, most + 1), (least // 3, most // 7 * 5 + 1)]:
        want = np.array([low + (b * (high - low) >> 128) for b in expected_bits(1, 0)], dtype)
        assert_same(gl.random.default_rng(1).integers(low, high, 50, dtype), want)
        assert_same(gl.random.default_rng(1).integers(low, high - 1, 50, dtype, True), want)


@pytest.mark.parametrize("place", [list, gl.asarray])
def test_integers_with_arrays_of_bounds(place):
    lows, highs = [-(2**63), -5, 7] * 2, [2**63 - 1, -1, 8] * 2
    rows = zip(lows, highs, expected_bits(1, 0, 6), strict=True)
    want = [low + (bits * (high - low) >> 128) for low, high, bits in rows]
    assert_same(gl.random.default_rng(1).integers(place(lows), place(highs)), want)
    want = [bits * high >> 128 for high, bits in zip([3, 99], expected_bits(1, 0, 2), strict=True)]
    assert_same(gl.random.default_rng(1).integers(place([3, 99])), want)


def test_a_monte_carlo_loop_stores_no_samples_and_compiles_once():
    rng, count = gl.random.default_rng(0), 1 << 20
    gl.clear_caches()
    start = gl.stats()
    for step in range(3):
        before = gl.stats()
        hits = int(gl.sum(rng.random(count) ** 2 + rng.random(count) ** 2 < 1))
        assert abs(4 * hits / count - np.pi) < 0.008
        assert not step or (gl.stats() - before).compiles == 0
    change = gl.stats() - start
    assert change.bytes_in_use + change.bytes_pooled < count / 4  # the partial sums
    assert change.uploads == change.readbacks == 0


def test_seeds():
    def first(seed):
        return float(gl.random.default_rng(seed).random())

    same = [5, np.int8(5), [5], np.array([5]), gl.asarray([5]), np.random.SeedSequence(5)]
    assert len({*map(first, same), float(gl.random.RandomState(5).rand())}) == 1
    assert first(np.random.PCG64(5)) == first(np.random.default_rng(5))
    assert len(set(map(first, [None, None, 5, 6, 2**100, [5, 1]]))) == 6
    rng = gl.random.default_rng()
    assert gl.random.default_rng(rng) is rng
    for seed, error in [(-1, ValueError), (1.5, TypeError), ("5", TypeError)]:
        with pytest.raises(error):
            gl.random.default_rng(seed)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda rng: pickle.loads(pickle.dumps(rng))])
def test_a_copy_goes_on_from_the_same_point(clone):
    rng = gl.random.default_rng()
    earlier = [rng, *rng.spawn(2)]
    rng.random()
    twin = clone(rng)
    assert float(twin.random()) == float(rng.random())
    assert float(twin.spawn(1)[0].random()) == float(rng.spawn(1)[0].random())
    assert len({float(each.random()) for each in earlier + rng.spawn(2)}) == 5
    assert b"_numpy" not in pickle.dumps(rng)


def test_the_global_state():
    gl.random.seed(3)
    first, state = gl.random.rand(2, 3), gl.random.get_state()
    second = gl.random.randn(4)
    assert_same(first, gl.random.default_rng(3).random((2, 3)))
    gl.random.set_state(state)
    assert_same(gl.random.standard_normal(4), second)
    with pytest.raises(ValueError, match="format 2"):
        gl.random.set_state(state | {"format": 2})
    with pytest.raises(ValueError, match="glarray's"):
        gl.random.set_state(np.random.get_state())


def test_threads_share_out_the_draws():
    shared, alone = gl.random.default_rng(0), gl.random.default_rng(0)
    with ThreadPoolExecutor(4) as pool:
        drawn = sorted(pool.map(lambda _: float(shared.random()), range(200)))
    assert drawn == sorted(float(alone.random()) for _ in range(200))


def test_out():
    out = gl.zeros((2, 50))
    gl.random.default_rng(0).random(out=out[1])
    assert_same(out, [np.zeros(50), np.asarray(gl.random.default_rng(0).random(50))])


def test_permutations_are_equally_likely():
    rows = gl.random.default_rng(0).permuted(np.tile(np.arange(4), (6000, 1)), axis=1)
    assert_equally_likely(np.asarray(rows), 24)


@pytest.mark.parametrize("axis", [0, -1])
def test_reordering_moves_whole_slices(axis):
    x = np.arange(600).reshape(20, 30)[::-1]
    order = np.asarray(gl.random.default_rng(0).permutation(x.shape[axis]))
    assert sorted(order) == list(range(x.shape[axis])) != list(order)
    ours, theirs, items = gl.asarray(x[::-1])[::-1], x.copy(), list(range(order.size))
    before = gl.stats()
    permuted = gl.random.default_rng(0).permutation(ours, axis)
    gl.random.default_rng(0).shuffle(ours, axis)
    assert (gl.stats() - before).readbacks == (gl.stats() - before).downloads == 0
    gl.random.default_rng(0).shuffle(theirs, axis)
    gl.random.default_rng(0).shuffle(items)
    assert items == list(order)
    for result in (permuted, ours, theirs):
        assert_same(result, x.take(order, axis))


@pytest.mark.parametrize("p", [None, [0, 0.1, 0.6, 0, 0.3, 0]])
def test_choice_follows_the_weights(p):
    counts = np.bincount(np.asarray(gl.random.default_rng(0).choice(6, 30000, p=p)), minlength=6)
    want = 30000 * np.array(p or [1 / 6] * 6)
    assert stats.chisquare(counts[want > 0], want[want > 0]).pvalue > 1e-4


def test_weighted_choice_without_replacement_draws_in_turn():
    rng, p = gl.random.default_rng(0), [0.5, 0, 0.3, 0.2]
    pairs = [tuple(rng.choice(4, 2, False, p).tolist()) for _ in range(150)]
    possible = list(itertools.permutations([0, 2, 3], 2))
    want = [150 * p[a] * p[b] / (1 - p[a]) for a, b in possible]
    assert stats.chisquare(list(map(pairs.count, possible)), want).pvalue > 1e-4


@pytest.mark.parametrize("population", [2000, 20000, 2**50])
def test_choice_without_replacement(population):
    picks = np.asarray(gl.random.default_rng(0).choice(population, 2000, replace=False))
    assert len(set(picks)) == 2000
    for half in picks.reshape(2, -1):
        assert_equally_likely(half * 10 // population, 10)


def test_choice_along_an_axis():
    x = np.arange(24.0).reshape(2, 4, 3)
    indices = np.asarray(gl.random.default_rng(0).choice(4, (5, 2)))
    assert_same(gl.random.default_rng(0).choice(x, (5, 2), axis=1), x[:, indices])
