"""These give tail areas and quantiles. scipy is imported on first use, as it is slow to load."""

import sys
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats


def load() -> ModuleType:
    import scipy.special

    return scipy.special


def is_loaded() -> bool:
    return hasattr(sys.modules.get("scipy.special"), "stdtr")


def two_sided_t(t: ArrayLike, df: float) -> Floats:
    return np.asarray(2 * load().stdtr(df, -np.abs(t)))


def t_multiplier(level: float, df: float) -> float:
    """Return the standard errors on each side of a confidence interval."""
    return float(-load().stdtrit(df, (1 - level) / 2))


def upper_f(f: float, df_top: int, df_bottom: float) -> float:
    if df_bottom == np.inf:
        return upper_chi_squared(f * df_top, df_top)
    return float(load().fdtrc(df_top, df_bottom, f))


def upper_chi_squared(value: float, df: int) -> float:
    return float(load().chdtrc(df, value))


def normal_quantiles(shares: Floats) -> Floats:
    return np.asarray(load().ndtri(shares))
