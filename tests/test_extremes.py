"""The whole API against NumPy on extreme data. The calls are in `tests/extremes/`."""

import pytest

from tests.extremes import all_calls, compare, trials

CALLS = all_calls()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("label", "dtype"), [(label, dtype) for label, row in CALLS.items() for dtype in row.dtypes]
)
def test_like_numpy(label, dtype):
    row, compared, failures = CALLS[label], 0, []
    for description, operands in trials(row, dtype):
        try:
            compared += compare(row, operands)
        except Exception as error:
            error.add_note(f"on {description}: {operands}")
            failures.append(error)
    if failures:
        raise ExceptionGroup(f"{label} differs from NumPy", failures)
    assert compared, "NumPy refused every trial, so no value was compared"
