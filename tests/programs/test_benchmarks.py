"""The benchmark's programs at tiny sizes, and the command's checking and reporting."""

import json
import os

import numpy as np
import pytest

import glarray as gl
from benchmarks import chart, report, run, stepping
from benchmarks.libraries import Description, Glarray, Library
from benchmarks.measure import Measurement, Method, compare
from benchmarks.npbench import run as npbench, summary, trial
from benchmarks.programs import PROGRAMS, Program, many
from benchmarks.steps import STEPS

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
    for loop in stepping.measure_loops(TINY, load=0):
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


def test_a_difference_is_found_anywhere_in_a_long_result():
    want = np.ones((3, 200_000), "f4")
    got = want.copy()
    got[-1, -1] = 2
    assert "1 of 600,000 elements differ; element 599999" in PROGRAMS["chain"].difference(got, want)


def test_no_two_programs_or_groups_share_a_name():
    groups = run.all_groups()
    names = [*groups, *(name for group in groups.values() for name in group)]
    assert len(names) == len(set(names))


def made_up():
    """Each process of a run calls this for its programs."""
    return {
        "odd": {
            "unlike": Program(lambda xp, a: a + (xp is gl), many(1, 8)),
            "raises": Program(lambda xp, a: a + 1 if xp is gl else a[8], many(1, 8)),
            "dies": Program(lambda xp, a: a + 1 if xp is gl else os._exit(3), many(1, 8)),
            "process": Program(lambda xp: xp.asarray([os.getpid()]), lambda draw: [], tolerance=0),
        },
        "steps": {"step_upload": STEPS["step_upload"]},
    }


class Absent(Library):
    name = "absent"

    def __init__(self):
        raise ImportError("not installed")


def test_a_library_that_cannot_be_opened_stops_no_other():
    absent, opened, measured = compare(made_up, ["unlike"], [Absent, Library], Method())
    assert absent == ("absent", None, Measurement(error="ImportError: not installed"))
    assert opened.result.version == np.__version__
    assert measured.result.seconds > 0


def test_the_mean_is_geometric_and_owns_up_to_what_it_leaves_out():
    ours = {
        "chain": Measurement(1 / 2),
        "softmax": Measurement(1 / 8),
        "heat": Measurement(1 / 100, difference="wrong"),
        "step_add": Measurement(1 / 100, steps=1000),
    }
    results = {
        name: {"glarray": cell, "CuPy": Measurement(1.0, steps=cell.steps)}
        for name, cell in ours.items()
    }
    libraries = dict.fromkeys(["CuPy", "glarray", "PyTorch"], Description("1", "a GPU"))
    text = report.markdown(libraries, run.all_groups(), results, [], Method())
    assert "| chain | 500 (2.00x) | 1,000 | - |" in text
    assert "of the 3 above, against CuPy** | **4.00x** (of 2 only) | **1.00x** | - |" in text
    assert "| steps, µs a step |" in text and "| step_add | 10.0 (100x) | 1,000 | - |" in text
    assert "- heat, glarray: wrong" in text
    assert "0.500 of CuPy's time" in report.progress("chain", "glarray", results["chain"])


def test_the_command_prints_tables_and_writes_json_that_can_be_drawn(tmp_path, capsys, device):
    file, picture = tmp_path / "figures.json", tmp_path / "chart.png"
    arguments = "--small --load 0 --from-idle 0 --libraries NumPy glarray --programs layer_norm"
    assert run.main([*arguments.split(), "--json", str(file)]) == 0
    text = capsys.readouterr().out
    assert device.name in text
    assert "1 of 1 results agree with NumPy" in text
    record = json.loads(file.read_text())
    figures = record["programs"]["layer_norm"]["glarray"]
    assert figures["dispatches"] > 0 and figures["idle_seconds"] > 0
    assert figures["peak_bytes"] >= 2 * PROGRAMS["layer_norm"].inputs(32)[0].nbytes
    chart.main(file, picture)
    against_numpy = picture.read_bytes()
    del record["libraries"]["NumPy"]
    file.write_text(json.dumps(record))
    chart.main(file, picture)
    assert picture.read_bytes() != against_numpy


def test_libraries_have_their_own_processes_and_a_fault_loses_one_program(tmp_path, capsys):
    file = tmp_path / "figures.json"
    arguments = "--small --load 0 --libraries numpy glarray --programs odd steps --json"
    assert run.main([*arguments.split(), str(file)], made_up) == 1
    assert "(differs)" in capsys.readouterr().out
    rows = json.loads(file.read_text())["programs"]
    assert "8 of 8 elements differ" in rows["unlike"]["glarray"]["difference"]
    assert rows["raises"]["NumPy"]["error"].startswith("IndexError")
    assert rows["dies"]["NumPy"]["error"] == "the process ended with status 3"
    assert "1 of 1 elements differ" in rows["process"]["glarray"]["difference"]
    stepped = Measurement(**rows["step_upload"]["glarray"])
    assert stepped.is_sound and stepped.checked_against == "NumPy"
    assert stepped.dispatches >= stepped.steps > 1


@pytest.fixture
def checkout(tmp_path):
    """Made-up benchmarks, laid out as NPBench's are."""
    kernels = {
        "right": "a[1:] += b[:-1]\n    return a.sum(), None",
        "wrong": "b[0] += np.__name__ == 'glarray'",
        "endless": "while np.__name__ == 'glarray':\n        __import__('time').sleep(1)",
    }
    folder = tmp_path / "npbench" / "benchmarks" / "made_up"
    folder.mkdir(parents=True)
    (tmp_path / "bench_info").mkdir()
    for name, body in kernels.items():
        info = {
            "relative_path": "made_up",
            "module_name": name,
            "func_name": "kernel",
            "parameters": {"S": {"N": 1000}},
            "init": {"func_name": "initialize", "input_args": ["N"], "output_args": ["a", "b"]},
            "input_args": ["N", "a", "b"],
        }
        (tmp_path / "bench_info" / f"{name}.json").write_text(json.dumps({"benchmark": info}))
        initialize = "def initialize(N):\n    return np.random.rand(2, N)"
        (folder / f"{name}.py").write_text(f"import numpy as np\n{initialize}")
        kernel = f"def kernel(N, a, b):\n    {body}"
        (folder / f"{name}_numpy.py").write_text(f"import numpy as np\n{kernel}")
    return tmp_path


def test_npbench_checks_and_reuses(checkout, capsys):
    file, references = checkout / "figures.json", checkout / "references"
    options = ["--preset", "tiny", "--json", str(file), "--references", str(references)]
    assert npbench.main([str(checkout), "right", "wrong", "--jobs", "2", *options]) == 1
    assert "glarray: 1 of 2 right\n  1 wrong: wrong" in capsys.readouterr().out
    earlier = json.loads(file.read_text())["benchmarks"]["right"]
    assert earlier["glarray"]["counts"]["dispatches"] > 0 and earlier["glarray"]["warm"] > 0
    written = (references / "right.tiny.pickle").stat().st_mtime_ns

    assert npbench.main([str(checkout), "right", "--reuse", str(file), "--profile", *options]) == 0
    later = json.loads(file.read_text())["benchmarks"]["right"]
    assert later["numpy"] == earlier["numpy"] and later["glarray"]["host"]["launching"] > 0
    assert (references / "right.tiny.pickle").stat().st_mtime_ns == written
    with pytest.raises(SystemExit):
        npbench.main([str(checkout), "--reuse", str(file)])
    assert "is of preset tiny, not S" in capsys.readouterr().err


def test_npbench_stops_a_process_at_its_limit(checkout, capsys):
    assert npbench.main([str(checkout), "endless", "--limit", "0.5", "--repeat", "0"]) == 1
    assert "glarray: 0 of 1 right\n  1 timeout: endless" in capsys.readouterr().out


def test_npbenchs_summary_names_what_was_lost():
    def ok(seconds):
        return {"status": "ok", "first": 1, "warm": seconds}

    ours = {"won": ok(1 / 8), "lost": ok(2), "late": {"status": "TIMEOUT"}}
    table = {name: {"cupy": ok(1), "glarray": figures} for name, figures in ours.items()}
    text = "\n".join(summary.summarize(table, ["cupy", "glarray"]))
    assert "warm calls: 2 times cupy's speed by geometric mean, over the 2 that" in text
    assert "slower than cupy on 1, at these times its speed: lost 0.5" in text
    assert "finished by cupy and not by glarray: late" in text


def test_npbenchs_load_runs_kernels():
    before = gl.stats()
    trial.load(Glarray(), 0.01, 1000)
    assert (gl.stats() - before).dispatches > 0
