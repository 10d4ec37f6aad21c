"""Cross-validation deals the used rows into folds, the same way for every purpose."""

import numpy as np

from ..base import limits
from ..base.arrays import Array


def assign_folds(n: int, folds: int, seed: int) -> Array:
    """Return the fold of each used row, in equal shares."""
    limits.FOLDS.check(folds)
    return np.random.default_rng(seed).permutation(np.resize(np.arange(folds, dtype=np.int16), n))
