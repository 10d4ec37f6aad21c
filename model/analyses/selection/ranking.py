"""A search gives a ranked list of models. Cross-validation repeats the search in each fold."""

from __future__ import annotations

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ...base.arrays import Array, ratio
from ...base.errors import InputError
from ...data.table import Table
from ...design.design import Design
from ...design.effort import Effort
from ...design.formula import Formula
from ...design.rows import Rows
from ...design.selection import Criterion, Search
from ...design.terms import Term
from ...methods.least_squares.method import LeastSquares
from ...methods.model import Misses, Model
from .best_subsets import best_subsets
from .candidates import Candidates, Subset
from .stepwise import backward_path, stepwise


@dataclass(frozen=True)
class Ranked:
    terms: tuple[Term, ...]
    size: int
    """This counts the slopes."""
    criterion: float
    adj_r_squared: float


_known: WeakKeyDictionary[Table, tuple[object, list[Ranked]]] = WeakKeyDictionary()
"""A command picks a model and then lists it, and the window does both at each click."""


def _candidates(design: Design, criterion: Criterion) -> Candidates:
    return Candidates(LeastSquares().for_its_sums(design, Effort()), criterion)


def _searched(candidates: Candidates, search: Search) -> list[Subset]:
    """The search's answer comes first, and the others follow by their criterion."""

    def score(subset: Subset) -> float:
        return candidates.score(candidates.size_of(subset), candidates.loss_of(subset))

    if search == "best":
        return sorted(best_subsets(candidates), key=score)
    answer = stepwise(candidates)
    by_size = {candidates.size_of(subset): subset for subset in backward_path(candidates)}
    by_size.pop(candidates.size_of(answer), None)
    return [answer, *sorted(by_size.values(), key=score)]


def ranking(table: Table, formula: Formula, search: Search, criterion: Criterion) -> list[Ranked]:
    key, known = (formula, search, criterion), _known.get(table)
    if known and known[0] == key:
        return known[1]
    candidates = _candidates(Design.of(table, formula, None, Effort()), criterion)
    full, found = candidates.full, []
    total, df = full.explained + full.sse, full.n - formula.intercept
    # The two scores differ by a constant, which makes them the AIC or BIC that each model shows.
    offset = (full.bic if criterion == "bic" else full.aic) - candidates.score(full.df_model, 0)
    for subset in _searched(candidates, search):
        size, loss = candidates.size_of(subset), candidates.loss_of(subset)
        terms = tuple(tuple(v._replace(per="day") for v in formula.terms[term]) for term in sorted(subset))
        adjusted = 1 - ratio((full.sse + loss) / (df - size), total / df) if size else 0.0
        found.append(Ranked(terms, size, candidates.score(size, loss) + offset, adjusted))
    _known[table] = (key, found)
    return found


def selected_in_each_fold(fit: Model, fold_by_slot: Array, folds: int) -> Misses:
    selection, formula = fit.formula.selection, fit.formula.candidates
    assert selection and formula
    whole = Design.of(fit.table, formula, None, Effort())
    for fold in range(folds):
        rows = Rows.at(fit.table, formula, slots := np.flatnonzero(fold_by_slot == fold))
        try:
            candidates = _candidates(whole.without(slots), selection.criterion)
            subsets = _searched(candidates, selection.search)
        except InputError:
            yield rows, np.full(len(rows), math.nan)
            continue
        if (size := selection.size) is not None:
            subsets = sorted((s for s in subsets if candidates.size_of(s) <= size), key=candidates.loss_of)
        basis = candidates.full.basis
        misses = basis.response_scale.plain(rows[formula.response])
        misses = misses - candidates.coefficients_of(subsets[0]) @ basis.matrix(rows)
        for column in basis.levels.keys() & {v.column for term in subsets[0] for v in formula.terms[term]}:
            misses[~np.isin(rows.columns[column], basis.levels[column])] = np.nan
        yield rows, misses * basis.response_scale.unit
