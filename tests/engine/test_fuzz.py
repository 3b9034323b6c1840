"""A few seeds of the fuzzer, and proof that it can fail."""

import pytest

from glarray._schedule import lower
from tests import fuzz


@pytest.mark.parametrize("seed", range(4))
def test_a_random_program(seed):
    outcome, report = fuzz.failure_of(seed)
    assert outcome != "failed", report


@pytest.mark.compute
def test_dropping_the_overlap_rule_is_caught(monkeypatch):
    monkeypatch.setattr(lower._Lowering, "_protected", lambda self: frozenset())
    reports = (fuzz.failure_of(seed)[1] for seed in range(100))
    report = next(filter(None, reports))
    with pytest.raises(AssertionError, match="Arrays are not equal"):
        exec(report, {})
    monkeypatch.undo()
    exec(report, {})
