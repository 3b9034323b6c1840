"""Special functions, under the names that `scipy.special` gives them."""

from glarray import _naming
from glarray._routines.special import erf, erfc, erfinv, expit, gammaln, logit, ndtr, ndtri, xlogy

__all__ = ["erf", "erfc", "erfinv", "expit", "gammaln", "logit", "ndtr", "ndtri", "xlogy"]


def __dir__() -> list[str]:
    return __all__


_naming.publish(__name__, list(globals().values()))
