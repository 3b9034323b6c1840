"""Programs as a new user writes them, with results in conditions, f-strings and built-ins.

In each, `np` is NumPy or glarray. What they print and what they return must be the same.
"""

import bisect
import heapq
import itertools
import json
import math
import statistics
from collections import Counter, defaultdict

import numpy
import pytest
from numpy.random import default_rng

import glarray as gl
from tests.support import assert_same, check, sample


def portfolio(np):
    tickers = ["ore", "gas", "rye", "tin"]
    prices = 100 * np.exp(np.cumsum(np.array(default_rng(0).normal(0, 0.01, (60, 4))), axis=0))
    returns = np.diff(prices, axis=0) / prices[:-1]
    cov = np.cov(returns, rowvar=False) * 252
    weights = 1 / np.diag(cov)
    weights /= sum(weights)
    volatility = math.sqrt(weights @ cov @ weights)
    wealth = (1 + returns.dot(weights)).cumprod()
    drawdown = 1 - wealth / np.maximum.accumulate(wealth)
    trough = drawdown.argmax()
    print(f"volatility {volatility:.2%}, drawdown {drawdown[trough]:.2%} on day {trough:3d}")
    print("heaviest:", tickers[np.argmax(weights)], round(max(weights), 3), round(wealth[-1] * 100))
    print([name for _, name in sorted(zip(weights, tickers, strict=True))])
    print(f"${1e6 * wealth[-1]:,.2f}", json.dumps({"final": round(float(wealth[-1]), 6)}))
    return weights, wealth[: trough + 1], np.percentile(returns, q=5)


def genome(np):
    text = "".join(default_rng(1).choice(list("ACGT"), 200))
    letters = np.frombuffer(text.encode(), dtype=np.uint8)
    table = np.zeros(256, dtype=int)
    table[[ord(c) for c in "ACGT"]] = range(4)
    codes = table[letters]
    gc = np.mean((letters == ord("G")) | (letters == ord("C")))
    pairs = codes[:-1] << 2 | codes[1:]
    counts = np.bincount(pairs, minlength=16)
    top = counts.argmax()
    print(f"GC {gc:.1%}; commonest pair", "ACGT"[top >> 2] + "ACGT"[top & 3], bin(top))
    print("".join("TGCA"[c] for c in codes[::-1][:12]), "".join(map(chr, letters[:5])))
    print(letters[:8].tobytes().decode(), bytes(letters[:4]), bytearray(letters[:4]))
    print(Counter(codes).most_common(2), set(codes[:9]), dict(enumerate(counts[:2])))
    for site in np.where(pairs == 6)[0][:2]:
        print(site, text[site : site + 2], "*" * counts[6], [0] * codes[site])
    return counts.reshape(4, 4), np.flatnonzero(np.diff(codes))


def road_network(np):
    edges = np.array([(0, 1), (1, 2), (0, 3), (3, 4), (4, 2), (2, 5)])
    lengths = np.array([4, 1.5, 1, 2, 2, 3])
    n = edges.max() + 1
    roads = np.full((n, n), np.inf)
    neighbours = defaultdict(list)
    for (a, b), length in zip(edges, lengths, strict=True):
        roads[a, b] = roads[b, a] = length
        neighbours[a].append(b)
    best, queue = {}, [(0.0, 0)]
    while queue:
        far, town = heapq.heappop(queue)
        if town not in best:
            best[town] = far
            for other in neighbours[town]:
                heapq.heappush(queue, (far + roads[town][other], other))
    degree = np.isfinite(roads).sum(1)
    np.fill_diagonal(roads, 0)
    for k in range(n):
        roads = np.minimum(roads, roads[:, k, None] + roads[k])
    print(best, np.unravel_index(roads.argmax(), roads.shape), divmod(roads.argmax(), n))
    print(sorted(range(n), key=lambda town: -degree[town]), 3 in degree, list(degree))
    return roads, np.array([best[town] for town in range(n)]), np.eye(n)


def perceptron(np):
    rng = default_rng(3)
    x = np.array(rng.normal(size=(32, 3)), dtype="float32")
    y = (x[:, 0] > x[:, 1]).astype(int)
    onehot = np.eye(y.max() + 1, dtype=x.dtype)[y]
    params = {"w": np.zeros((3, 2), x.dtype), "b": np.zeros(2, x.dtype)}
    losses, best = [], float("inf")
    for epoch in range(4):
        order = rng.permutation(len(x))
        for batch in np.array_split(order, 2):
            scores = x[batch] @ params["w"] + params["b"]
            p = np.exp(scores - scores.max(axis=1, keepdims=True))
            p /= p.sum(axis=1, keepdims=True)
            losses += [-np.log(p[range(len(batch)), y[batch]]).mean()]
            error = (p - onehot[batch]) / len(batch)
            for value, slope in zip(
                params.values(), [x[batch].T @ error, error.sum(0)], strict=True
            ):
                value -= 0.5 * slope
        best = min(best, losses[-1])
        assert not math.isnan(best) and np.isscalar(best)
        print(f"epoch {epoch}: loss {np.mean(losses[-2:]):.3f}")
    print(sum(value.size for value in params.values()), np.prod(x.shape), losses.index(best))
    return params["w"], np.array(losses), sum(losses) / len(losses)


def great_circles(np):
    places = {"Oslo": (59.91, 10.75), "Lima": (-12.05, -77.04), "Suva": (-18.14, 178.44)}
    lat, lon = np.radians(list(places.values())).T

    def haversine(lat1, lon1, lat2, lon2):
        a = np.sin((lat2 - lat1) / 2) ** 2
        a += np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
        return 2 * 6371 * np.arcsin(np.sqrt(a))

    km = haversine(lat[:, np.newaxis], lon[:, np.newaxis], lat, lon)
    for (i, a), (j, b) in itertools.combinations(enumerate(places), 2):
        print(f"{a}-{b}: {km[i, j]:8.1f} km, {math.ceil(km[i, j] / 900)} h", math.trunc(km[i][j]))
    degrees, minutes = divmod(abs(np.degrees(lat[1])) * 60, 60)
    print(int(degrees), degrees.is_integer(), round(minutes, 1), math.copysign(1, lat[1]))
    with np.printoptions(precision=1, suppress=True):
        print(km, np.array2string(lon, separator=", "))
    return km[np.triu_indices_from(km, k=1)], np.rad2deg(lon) % 360


def epidemic(np):
    def rates(state, beta=0.5, gamma=0.1):
        s, i, _ = state
        return np.array([-beta * s * i, beta * s * i - gamma * i, gamma * i])

    days, step = np.linspace(0, 40, num=21, retstep=True)
    course = np.empty((len(days), 3))
    course[0] = 0.99, 0.01, 0
    for t in range(1, days.size):
        course[t] = course[t - 1] + step * rates(course[t - 1])
    _, infected, recovered = course.T
    cases = np.rint(infected * 1000).astype(np.int64)
    alarm = next(day for day, count in zip(days, cases, strict=True) if count > 100)
    print(f"peak of {max(cases):,} on day {days[infected.argmax()]:g}; alarm on {alarm}")
    print(bisect.bisect(recovered, 0.5), math.isclose(course[-1].sum(), 1), any(cases < 0))
    print(statistics.median(cases), round(statistics.fmean(infected), 6), math.fsum(days))
    return course, np.convolve(cases, np.ones(3) / 3, "valid"), np.append(cases, 0)


def molecule(np):
    symbols = ["O", "H", "H"]
    masses = np.array([{"O": 15.999, "H": 1.008}[symbol] for symbol in symbols])
    rows = ["0 0 0.117", "0 0.757 -0.469", "0 -0.757 -0.469"]
    xyz = np.array([row.split() for row in rows], dtype=float)
    xyz -= np.average(xyz, axis=0, weights=masses)
    inertia = sum(
        m * (r.dot(r) * np.identity(3) - np.outer(r, r)) for m, r in zip(masses, xyz, strict=True)
    )
    u, v = xyz[1:] - xyz[0]
    angle = math.degrees(math.acos(np.dot(u, v) / np.linalg.norm(u) / np.linalg.norm(v)))
    print(f"angle {angle:.1f}", np.isscalar(masses.sum()), np.ndim(masses[0]))
    for symbol, position in zip(symbols, xyz, strict=True):
        print("{} {:7.3f} {:7.3f} {:7.3f}".format(symbol, *position))
    for index, moment in np.ndenumerate(np.diag(inertia)):
        print(index, f"{moment:.3e}")
    return inertia, np.cross(u, v), np.trace(inertia), np.fromiter(map(abs, u), float)


def connect_four(np):
    board = np.zeros((6, 7), dtype=np.int8)
    seen, player = set(), np.int8(1)
    for column in [3, 3, 4, 4, 5, 5, 6, 6]:
        row = max(np.where(board[:, column] == 0)[0])
        board[row][column] = player
        seen.add(tuple(board.flatten()))
        mine = board == player
        if (mine[:, :-3] & mine[:, 1:-2] & mine[:, 2:-1] & mine[:, 3:]).any():
            print("winner", {1: "X", -1: "O"}[board[row, column]], (row, column))
            break
        player = -player
    print("\n".join(" ".join(".XO"[cell] for cell in line) for line in board[-2:]))
    print(len(seen), board.tobytes() == np.fliplr(board).tobytes(), np.count_nonzero(board))
    print([tuple(cell) for cell in np.argwhere(board == -1)], board[5, 3] in (1, -1))
    print(np.array_equal(board, None), board is None, board == None, board[0, 0] != "X")  # noqa: E711
    return board, np.rot90(board).diagonal(offset=1), np.nonzero(board[0] == 0)[0]


def ray_tracer(np):
    def normalize(vector):
        return vector / np.linalg.norm(vector, axis=-1, keepdims=True)

    spheres = [((0, 0, 3), 1, [1, 0.2, 0.2]), (np.array([1.2, 0.4, 4]), 0.8, (0.2, 0.2, 1))]
    x, y = np.meshgrid(np.linspace(-0.6, 0.6, 16), np.linspace(0.45, -0.45, 12))
    rays = normalize(np.dstack((x, y, np.ones_like(x))))
    light = normalize(np.array([1, 1, -1]))
    depth, image = np.full(x.shape, np.inf), np.zeros((*x.shape, 3))
    for centre, radius, colour in spheres:
        along = rays @ centre
        with np.errstate(invalid="ignore"):
            t = along - np.sqrt(along**2 - np.dot(centre, centre) + radius**2)
        hit = t < depth
        if not np.any(hit):
            continue
        depth[hit] = t[hit]
        normals = (rays[hit] * t[hit, None] - centre) / radius
        image[hit] = np.einsum("ij,j->i", normals, light).clip(min=0.1)[:, None] * colour
    pixels = (255 * image.clip(0, 1)).astype(np.uint8)
    print(f"{hit.sum()} of {hit.size}", "#{:02x}{:02x}{:02x}".format(*pixels[5, 8]))
    return pixels, np.nan_to_num(depth, posinf=0)


def opinion_poll(np):
    rng = default_rng(9)
    age = np.asarray(rng.integers(18, 90, 80))
    score = np.asarray(rng.integers(0, 6, 80)).astype(float)
    score[score == 0] = np.nan
    group = np.digitize(age, bins=[35, 60])
    levels, sizes = np.unique(group, return_counts=True)
    shares = dict(zip(levels, sizes / sizes.sum(), strict=True))
    for level, name in enumerate(["young", "middle", "old"]):
        answers = score[group == level]
        n = np.sum(~np.isnan(answers))
        error = np.nanstd(answers, ddof=1) / math.sqrt(n)
        print(f"{name:<8}{n:>4} {shares[level]:.2f} {np.nanmean(answers):.2f} +- {error:.2f}")
    counts, bounds = np.histogram(age, bins=3, range=(18, 90))
    for count, low, high in zip(counts, bounds, bounds[1:], strict=False):
        print(f"{low:.0f}-{high:.0f}", "#" * (count // 4), str(count).rjust(3), f"{count!r}")
    print(json.dumps({"ages": age[:3].tolist(), "oldest": age.max().item()}))
    return np.array([np.median(age), age.std()]), np.where(np.isnan(score), 3, score)


PROGRAMS = [
    portfolio,
    genome,
    road_network,
    perceptron,
    great_circles,
    epidemic,
    molecule,
    connect_four,
    ray_tracer,
    opinion_poll,
]


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_program_prints_and_returns_what_it_does_under_numpy(program, capsys):
    want = program(numpy)
    printed = capsys.readouterr().out
    before = gl.stats()
    got = program(gl)
    assert capsys.readouterr().out == printed
    assert (gl.stats() - before).dispatches
    for ours, theirs in zip(got, want, strict=True):
        assert isinstance(ours, gl.ndarray)
        tolerance = 1e-5 if theirs.dtype == "float32" else 1e-12
        assert_same(ours, theirs, rtol=tolerance, atol=tolerance)


def test_an_integer_result_indexes_as_an_integer_does():
    def program(xp, x):
        i = x[:, 0, 0].argmax()
        row, column, picked = x[i], x[:, i, None], x[xp.asarray(i)]
        row += 1
        x[i][1][i] = 7
        picked[...] = 0  # a 0-d array, unlike a scalar, picks a copy
        return x, row, column, x[i, :, [0, 2]], x[i > 0], x[i, i, i]

    check(program, sample((3, 3, 3), "int32"))
    check(lambda xp, x: x[x.max() + 3], numpy.arange(3), raises=IndexError)
    check(lambda xp, x: x[x.mean()], numpy.arange(3), raises=IndexError)


@pytest.mark.parametrize("needs_a_float", [json.dumps, lambda x: statistics.mean([x])])
def test_what_takes_only_pythons_own_numbers_refuses_a_result(needs_a_float):
    result = gl.asarray([1.5, 2.5])[0]
    with pytest.raises(TypeError):
        needs_a_float(result)
    assert needs_a_float(result.item()) == needs_a_float(1.5)


def test_a_scalar_type_called_on_an_array_counts_as_a_download():
    with gl.no_downloads(), pytest.raises(RuntimeError):
        gl.uint8(gl.arange(3))
