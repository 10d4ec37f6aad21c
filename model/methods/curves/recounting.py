"""A curve is fitted to many resamples at once, by the steps of Gauss and Newton from its own answer."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...base.arrays import Floats
from .problem import Block

if TYPE_CHECKING:
    from .fit import CurveFit

_MOST_STEPS = 60
_SETTLED = 1e-9
"""This is a distance from the answer, in standard errors."""


@np.errstate(all="ignore")
def recounted_shifts(fit: CurveFit, rows: Block, counts: Floats) -> Floats:
    """Return the shift of the effects for each line of counts, or NaN where plain steps do not settle."""
    place, fixed = fit.place, [value for _, value in fit.curve.fixed]
    shifts, found = np.zeros((len(counts), fit.rank)), np.full((len(counts), fit.rank), np.nan)
    going, least = np.arange(len(counts)), np.full(len(counts), np.inf)
    for _ in range(_MOST_STEPS):
        values = place.values + shifts @ place.root.T
        columns = fit.curve.program.slopes_and_value([*rows.inputs, *values.T[..., None], *fixed])
        columns[-1] = rows.y - columns[-1]
        columns[:-1] = np.tensordot(place.root.T, columns[:-1], 1)
        columns = (columns * (rows.scale * np.sqrt(counts[going]))).swapaxes(0, 1)
        products = columns @ columns.swapaxes(1, 2)
        gram, pulls, squares = products[:, :-1, :-1], products[:, :-1, -1:], products[:, -1, -1]
        sound = np.isfinite(products).all(axis=(1, 2)) & (squares <= least * (1 + 1e-12))
        sound &= np.linalg.det(np.nan_to_num(gram)) > 1e-6
        steps = np.linalg.solve(gram[sound], pulls[sound])[..., 0]
        going, shifts, least = going[sound], shifts[sound] + steps, squares[sound]
        done = np.abs(steps).max(axis=1) <= _SETTLED * fit.noise
        found[going[done]] = shifts[done]
        if not len(going := going[~done]):
            break
        shifts, least = shifts[~done], least[~done]
    return found.T
