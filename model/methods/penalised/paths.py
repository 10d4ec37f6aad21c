"""These give the exact slopes at each of some falling penalties, for standardised predictors.

The rows need only have the data's cross-products, over its weight, so there are about as many as columns.
"""

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.messages import tr
from ...base.progress import checkpoint

_LEAST_PIVOT = 1e-12


def ridge_path(x: Floats, y: Floats, penalties: Floats) -> Floats:
    """The result has shape (penalties, columns)."""
    left, sizes, right = np.linalg.svd(x, full_matrices=False)
    kept = sizes > 1e-14 * sizes[0]
    return np.asarray(
        (sizes[kept] / (sizes[kept] ** 2 + penalties[:, None]) * (y @ left[:, kept])) @ right[kept]
    )


def lasso_path(x: Floats, y: Floats, penalties: Floats) -> Floats:
    """Follow the path from corner to corner, as LARS does. Between two corners it is straight.

    Row j of the tableau gives a column's slope if it is in the model, and else its pull on the residuals.
    """
    count = x.shape[1]
    tableau, signs = np.column_stack([-x.T @ x, x.T @ y]), np.zeros(count)
    path, done = np.zeros((len(penalties), count)), 0
    for _ in range(100 + 50 * count):
        checkpoint()
        base, rate, is_in = tableau[:, -1], tableau[:, :-1] @ signs, signs != 0
        sides = np.where(is_in, -signs, np.sign(base))
        closing = ~is_in - sides * rate
        can_turn = (closing > 1e-10) & (is_in | (tableau.diagonal() < -_LEAST_PIVOT))
        corners = np.divide(sides * base, closing, out=np.zeros(count), where=can_turn)
        j = int(corners.argmax())
        reached = max(done, int(np.count_nonzero(penalties >= corners[j])))
        path[done:reached] = (base + penalties[done:reached, None] * rate) * is_in
        if (done := reached) == len(penalties):
            return path
        signs[j] = 0 if is_in[j] else sides[j]
        _exchange(tableau, j)
    raise InputError(tr("The lasso does not settle, as some terms nearly repeat others; use ridge."))


def _exchange(tableau: Floats, j: int) -> None:
    pivot, column = tableau[j, j], tableau[:, j].copy()
    row = -tableau[j] / pivot
    tableau += column[:, None] * row
    tableau[:, j], tableau[j] = column / pivot, row
    tableau[j, j] = 1 / pivot


def exact_lasso(x: Floats, y: Floats, penalty: float) -> Floats:
    """The path tells which slopes are in, and a QR decomposition then gives them their digits."""
    slopes: Floats = lasso_path(x, y, np.array([penalty]))[0]
    if len(chosen := np.flatnonzero(slopes)):
        q, r = np.linalg.qr(x[:, chosen])
        signs = np.sign(slopes[chosen])
        found = np.linalg.solve(r, y @ q - penalty * np.linalg.solve(r.T, signs))
        # At a corner, a slope is only rounding.
        slopes[chosen] = np.where(np.abs(found) > 1e-14 * np.linalg.norm(y), found, 0)
    return slopes
