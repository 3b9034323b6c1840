"""Every public name against NumPy, with nothing downloaded. The cases are in `tests/names/`."""

import pytest

from tests.names import all_cases
from tests.support import check

CASES = dict(all_cases())


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("label", CASES)
def test_like_numpy(label):
    case = CASES[label]
    check(case.program, *case.inputs, rtol=case.rtol, atol=case.atol)
