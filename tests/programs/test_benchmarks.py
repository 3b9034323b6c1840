"""The benchmark's programs at tiny sizes, and the command's checking and reporting."""

import json

import numpy as np
import pytest

import glarray as gl
from benchmarks import report, run, stepping
from benchmarks.libraries import Glarray, Library
from benchmarks.measure import Measurement, compare
from benchmarks.programs import PROGRAMS, SINGLE, Program, many

TINY = 256


def spent_on(name):
    """Run a program at a tiny size, compare it with NumPy, and give the change in `stats()`."""
    program = PROGRAMS[name]
    inputs = program.inputs(TINY)
    arrays = [gl.asarray(x) for x in inputs]
    gl.clear_caches()
    before = gl.stats()
    with gl.no_downloads():
        got = program.function(gl, *arrays)
        gl.evaluate(got)
    spent = gl.stats() - before
    assert program.difference(np.asarray(got), program.function(np, *inputs)) is None
    return spent


@pytest.mark.numeric
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_gives_numpys_answer(name):
    assert spent_on(name).dispatches > 0


def test_chain_is_one_dispatch():
    assert spent_on("chain").dispatches == 1


@pytest.mark.parametrize(("name", "pairs"), [("nbody", 64 * 64), ("nearest_centre", 4096 * 64)])
def test_no_table_of_all_pairs_is_stored(name, pairs, planned):
    spent = spent_on(name)
    assert spent.bytes_in_use + spent.bytes_pooled < 4 * pairs


def test_a_warm_loop_neither_compiles_nor_plans_nor_allocates():
    for loop in stepping.measure_loops(TINY):
        assert loop.dispatches > 0
        assert (loop.compiles, loop.plans, loop.allocations) == (0, 0, 0), loop


def test_differences_are_noticed():
    want = np.linspace(1, 2, 1000, dtype="f4")
    close, mostly_exact = PROGRAMS["chain"], PROGRAMS["mandelbrot"]
    one_wrong = np.where(want == want[7], np.nan, want)
    assert close.difference(np.nextafter(want, 3), want) is None
    assert "1,000 of 1,000" in close.difference(want * 1.001, want)
    assert "element 7 is nan" in close.difference(one_wrong, want)
    assert "float64[1000] in place of float32" in close.difference(want.astype("f8"), want)
    assert "float32[999] in place of" in close.difference(want[1:], want)
    assert mostly_exact.difference(one_wrong, want) is None
    assert "2 of 1,000" in mostly_exact.difference(np.where(want == 2, 0, one_wrong), want)


def test_a_library_that_fails_stops_no_other():
    class Broken(Library):
        name = "broken"

        def upload(self, host):
            raise MemoryError("no room")

    results = dict(compare(SINGLE["add"], [Broken(), Library(), Glarray()], TINY))
    assert results["broken"].error == "MemoryError: no room"
    assert results["glarray"].is_sound
    assert results["glarray"].checked_against == "NumPy"


def test_the_mean_is_geometric_and_owns_up_to_what_it_leaves_out():
    class Peer(Library):
        name = "CuPy"

    ours = {
        "chain": Measurement(1 / 2),
        "softmax": Measurement(1 / 8),
        "heat": Measurement(1 / 100, difference="wrong"),
        "add": Measurement(1 / 100),
    }
    results = {name: {"glarray": cell, "CuPy": Measurement(1.0)} for name, cell in ours.items()}
    text = report.markdown([Peer(), Glarray()], results, [])
    assert "| chain | 500 (2.00x) | 1,000 |" in text
    assert "of the 3 above, against CuPy** | **4.00x** (of 2 only) | **1.00x** |\n| add" in text
    assert "- heat, glarray: wrong" in text


def test_the_command_prints_tables_and_writes_json(tmp_path, capsys, device):
    file = tmp_path / "figures.json"
    arguments = ["--small", "--libraries", "NumPy", "glarray", "--programs", "layer_norm", "--json"]
    assert run.main([*arguments, str(file)]) == 0
    text = capsys.readouterr().out
    assert device.name in text
    assert "1 of 1 results agree with NumPy" in text
    figures = json.loads(file.read_text())["programs"]["layer_norm"]["glarray"]
    assert figures["dispatches"] > 0
    assert figures["peak_bytes"] >= 2 * PROGRAMS["layer_norm"].inputs(32)[0].nbytes


def test_the_command_fails_when_glarray_is_wrong(monkeypatch, capsys):
    unlike = Program(lambda xp, a: a + (xp is gl), many(1, 8))
    monkeypatch.setitem(run._ALL, "add", unlike)
    assert run.main(["--libraries", "numpy", "glarray", "--programs", "add"]) == 1
    assert "(differs)" in capsys.readouterr().out
