import numpy as np

from tests.names import case
from tests.support import sample

CASES = [
    case("from_dlpack", lambda xp: xp.from_dlpack(np.arange(6.0).reshape(2, 3).T) + 1),
    case("nonzero", lambda xp, x: xp.nonzero(x), sample((4, 5), "bool")),
]
