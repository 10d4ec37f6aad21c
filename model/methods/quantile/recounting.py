"""Many resamples take their simplex steps together, each from the line of the whole data."""

import numpy as np

from ...base.arrays import Floats, Ints

_LEVEL, _LEAST_PIVOT = 1e-9, 1e-7


@np.errstate(all="ignore")
def recounted_rows(x: Floats, y: Floats, start: Ints, quantile: float, counts: Floats) -> Ints:
    """For each line of counts, return the rows that its quantile line passes through.

    x has shape (rank, rows), and y has no ties. The rows are -1 where no single line is the best.
    """
    rows, going = np.tile(start, (len(counts), 1)), np.arange(len(counts))
    found = np.full_like(rows, -1)
    for _ in range(20 + 10 * len(x)):
        each, own = np.arange(len(going)), counts[going]
        inverses = np.linalg.inv(x.T[rows])
        residuals = y - (inverses @ y[rows, None])[..., 0] @ x
        sides, on_line = own * (quantile - (residuals < 0)), own[each[:, None], rows]
        sides[each[:, None], rows] = 0
        pulls = ((sides @ x.T)[:, None] @ inverses)[:, 0]
        falls = np.maximum(pulls - on_line * (1 - quantile), -pulls - on_line * quantile)
        is_best = falls.max(axis=1) < -_LEVEL
        found[going[is_best]] = rows[is_best]
        # Let go of the row whose turn is steepest, and turn the line as far as the loss falls.
        leaving = (falls / np.linalg.norm(inverses, axis=1)).argmax(axis=1)
        turns, fall = inverses[each, :, leaving] * np.sign(pulls[each, leaving, None]), falls[each, leaving]
        moves = turns @ x
        is_ahead = moves * np.sign(sides) > _LEAST_PIVOT * np.abs(moves).max(axis=1, keepdims=True)
        order = np.where(is_ahead, residuals / moves, np.inf).argsort(axis=1)
        rises = np.take_along_axis(own * np.abs(moves) * is_ahead, order, 1).cumsum(axis=1)
        rows[each, leaving] = order[each, (rises >= fall[:, None] - _LEVEL / 2).argmax(axis=1)]
        goes_on = (fall > _LEVEL) & (rises[:, -1] >= fall)
        if not len(going := going[goes_on]):
            break
        rows = rows[goes_on]
    return found
