"""The bootstrap fits the model again to resamples of its rows, or of whole clusters of them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.messages import joined, tr, trn
from ..base.progress import checkpoint
from ..design.design import Design
from ..design.effort import Effort
from ..design.excerpts import table_of
from ..methods.model import HasInfluence, Model
from ..methods.residuals import Residuals
from .cluster import cluster_numbers, one_cluster
from .covariance import Covariance
from .kind import Uncertainty
from .resamples import counts_by_part, whole_counts

FEWEST_RESAMPLES = 20
_VALUES_AT_ONCE = 2_000_000
_FEW_COEFFICIENTS = 40


@dataclass(frozen=True)
class Bootstrap(Uncertainty):
    resamples: int = 2000
    column: int | None = None
    seed: int = 1

    @property
    def title(self) -> str:
        return tr("Bootstrap")

    @property
    def label(self) -> str:
        return tr("bootstrap")

    @property
    def clusters(self) -> int | None:
        return self.column

    def with_seed(self, seed: int) -> Uncertainty:
        return replace(self, seed=seed)

    def work(self, fit: Model) -> float:
        return self.resamples * (2 * fit.n + 5 * fit.rank**2) if _is_by_sums(fit) else math.inf

    def record(self, fit: Model) -> dict[str, object]:
        clusters = {} if self.column is None else {"cluster": fit.table[self.column].name}
        return {"bootstrap": self.resamples, **clusters}

    def covariance(self, fit: Model) -> Covariance:
        numbers, units = (None, fit.n) if self.column is None else cluster_numbers(fit, self.column)
        name = "" if self.column is None else fit.table[self.column].name
        if units < 2 or not fit.df_residual:
            return one_cluster(name) if name and units < 2 else Covariance(math.nan)
        draws = (self._by_sums if _is_by_sums(fit) else self._by_refitting)(fit, numbers, units)
        draws = draws[:, np.isfinite(draws).all(axis=0)]
        if (failed := self.resamples - draws.shape[1]) > self.resamples / 2:
            return Covariance(math.nan, note=tr("Most resamples cannot be fitted, so they give no errors."))
        note = tr("The errors and percentile intervals come from {count:,} resamples of the rows.")
        if name:
            note = tr("The errors and percentile intervals come from {count:,} resamples of {name}.")
        notes = [note.format(count=self.resamples, name=name)]
        if failed:
            notes.append(trn("{count} of them had no fit.", "{count:,} of them had no fit.", failed))
        return Covariance(
            1, np.atleast_2d(np.cov(draws)), units - 1 if name else None, draws, joined(" ", notes)
        )

    @np.errstate(all="ignore")
    def _by_sums(self, fit: Model, numbers: Ints | None, units: int) -> Floats:
        """The cross-products of a resample are its counts times those of each row, as one matrix product."""
        rank, pairs = fit.rank, np.triu_indices(fit.rank, m=fit.rank + 1)
        columns = np.hstack(
            [np.vstack([r.weighted_gradients, r.weighted]) for r in Residuals.of_used_rows(fit)]
        )
        if numbers is not None:
            order = numbers.argsort(kind="stable")
            firsts = numbers[order].searchsorted(np.arange(units + 1))
        sums = np.zeros((self.resamples, len(pairs[0])))
        for part, batches in counts_by_part(units, self.resamples, self.seed):
            if numbers is None:
                products = columns[pairs[0], part] * columns[pairs[1], part]
            else:
                own, starts = (
                    columns[:, order[firsts[part.start] : firsts[part.stop]]],
                    firsts[part] - firsts[part.start],
                )
                products = np.array(
                    [np.add.reduceat(own[i] * own[j], starts) for i, j in zip(*pairs, strict=True)]
                )
            done = 0
            for counts in batches:
                sums[done : (done := done + len(counts))] += counts @ products.T
                checkpoint((part.start + (part.stop - part.start) * done / self.resamples) / units)
        some = max(_VALUES_AT_ONCE // rank**2, 1)
        return np.hstack([_solved(sums[i : i + some], pairs, rank) for i in range(0, len(sums), some)])

    def _all_at_once(self, fit: Model, numbers: Ints | None, units: int) -> Floats:
        """Most resamples of a small fit need no fit of their own. Those that do are left as NaN."""
        if fit.rank > _FEW_COEFFICIENTS or (shifts := fit.recounting()) is None:
            return np.full((fit.rank, self.resamples), np.nan)
        each, draws = whole_counts(units, self.resamples, self.seed), []
        while some := [*islice(each, _VALUES_AT_ONCE // 20 // (fit.n * min(fit.rank, 3)) + 1)]:
            checkpoint()
            draws.append(shifts(np.array(some)[:, slice(None) if numbers is None else numbers]))
        return np.hstack(draws)

    def _by_refitting(self, fit: Model, numbers: Ints | None, units: int) -> Floats:
        formula, blocks = replace(fit.formula, conditions=()), [*fit.design.used_rows()]
        columns = {i: np.concatenate([rows.columns[i] for rows in blocks]) for i in formula.columns}
        draws = self._all_at_once(fit, numbers, units)
        for done, counts in enumerate(whole_counts(units, self.resamples, self.seed)):
            if not np.isnan(draws[0, done]):
                continue
            times = (counts if numbers is None else counts[numbers]).astype(np.intp)
            table = table_of(fit.table, {i: values.repeat(times) for i, values in columns.items()})
            try:
                other = fit.refitted(Design.of(table, formula, None, Effort()))
            except InputError:
                continue
            if other.rank == fit.rank and other.basis.levels == fit.basis.levels:
                draws[:, done] = fit.shift_to(other)
            checkpoint(done / self.resamples)
        return draws

    def in_r(self, fit: Model, names: Mapping[int, str]) -> str:
        units = "seq_len(nrow(d))" if self.column is None else f"d${names[self.column]}"
        return f"cov(draws <- bootstrap(refit, d, {units}, {self.resamples}, {self.seed % 2**31}))"


def _is_by_sums(fit: Model) -> bool:
    is_linear = isinstance(fit, HasInfluence) and not fit.formula.curve
    return is_linear and fit.rank <= _FEW_COEFFICIENTS


def _solved(sums: Floats, pairs: tuple[Ints, ...], rank: int) -> Floats:
    """Return each resample's shift, or NaN if its rows leave some coefficient open or its sums overflow."""
    sums = np.where(np.isfinite(sums).all(axis=1, keepdims=True), sums, 0)
    products = np.zeros((len(sums), rank + 1, rank + 1))
    products[:, pairs[0], pairs[1]] = products[:, pairs[1], pairs[0]] = sums
    gram, pulls = products[:, :-1, :-1], products[:, :-1, -1:]
    # The determinant is quicker than the least eigenvalue, and settles nearly all of them.
    is_known = np.abs(np.linalg.det(gram)) > 1e-4
    is_known[~is_known] = np.linalg.eigvalsh(gram[~is_known])[:, 0] > 1e-11
    shifts = np.full((len(sums), rank), np.nan)
    shifts[is_known] = np.linalg.solve(gram[is_known], pulls[is_known])[..., 0]
    return shifts.T
