"""As in R's `step`, the search starts from all terms, and drops or adds one for as long as that helps."""

from collections.abc import Iterator

import numpy as np

from ...base.arrays import Floats
from ...base.progress import checkpoint
from .candidates import Candidates, Subset

_LEAST_GAIN = 1e-7


def _squared_shadow(vectors: Floats, target: Floats) -> float:
    """Return the squared length of the target's projection on the rows of `vectors`."""
    if len(vectors) == 1:
        return float(vectors[0] @ target) ** 2 / float(vectors[0] @ vectors[0])
    return float(np.sum((target @ np.linalg.qr(vectors.T).Q) ** 2))


def _steps(candidates: Candidates, subset: Subset, *, may_add: bool) -> Iterator[tuple[float, Subset]]:
    """Score the subset itself, and then each one that has a term less or more."""
    x, y, columns = candidates.x, candidates.y, candidates.columns_of(subset)
    q, r = np.linalg.qr(x[:, columns])
    effects, inverse = y @ q, np.linalg.inv(r)
    residuals, others = y - q @ effects, (x - q @ (q.T @ x)).T
    loss = float(residuals @ residuals)

    def scored(new: Subset, change: float) -> tuple[float, Subset]:
        return candidates.score(candidates.size_of(new), loss + change), new

    yield scored(subset, 0)
    done = 0
    for term in sorted(subset):
        own = inverse[done : (done := done + len(candidates.columns[term]))]
        if candidates.can_drop(term, subset):
            yield scored(subset - {term}, _squared_shadow(own, effects))
    for term in sorted(candidates.all - subset) if may_add else ():
        if candidates.can_add(term, subset):
            yield scored(subset | {term}, -_squared_shadow(others[candidates.columns[term]], residuals))


def stepwise(candidates: Candidates) -> Subset:
    subset = candidates.all
    while True:
        checkpoint()
        (score, _), *steps = _steps(candidates, subset, may_add=True)
        size = candidates.size_of(subset)
        # A term that only repeats others goes first, and of several such the last.
        idle = [new for _, new in steps if len(new) < len(subset) and candidates.size_of(new) == size]
        best, new = min(steps, key=lambda step: step[0])
        if not idle and best >= score - _LEAST_GAIN:
            return subset
        subset = idle[-1] if idle else new


def backward_path(candidates: Candidates) -> list[Subset]:
    """Drop the term that is missed least, until none is left."""
    path = [candidates.all]
    while path[-1]:
        checkpoint(len(path) / (len(candidates.all) + 1))
        _, *steps = _steps(candidates, path[-1], may_add=False)
        path.append(min(steps[::-1], key=lambda step: step[0])[1])
    return path
