"""Clustered errors let the rows of one subject, site or batch depend on one another in any way."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints
from ..base.messages import tr
from ..design.terms import Variable
from ..methods.model import HasInfluence, Model
from ..methods.residuals import Residuals
from .covariance import Covariance
from .kind import Uncertainty

_FEW_CLUSTERS = 10


def cluster_numbers(fit: Model, column: int) -> tuple[Ints, int]:
    """Number the cluster of each used row from 0, and count them."""
    values = np.concatenate([rows.columns[column] for rows in fit.design.used_rows()])
    spread = fit.survey.spreads[Variable(column)]
    if not spread.whole or spread.high - spread.low > 4 * fit.n:
        keys, numbers = np.unique(values, return_inverse=True)
        return numbers, len(keys)
    offsets = (values - spread.low).astype(np.intp)
    ranks = (np.bincount(offsets) > 0).cumsum()
    return offsets if ranks[-1] == len(ranks) else (ranks - 1)[offsets], int(ranks[-1])


def one_cluster(name: str) -> Covariance:
    return Covariance(
        math.nan,
        note=tr(
            "The rows of the fit all have the same {name}, so it gives no errors. Choose other clusters.",
            name=name,
        ),
    )


@dataclass(frozen=True)
class Cluster(Uncertainty):
    column: int

    needs = HasInfluence

    @property
    def title(self) -> str:
        return tr("Clustered")

    @property
    def label(self) -> str:
        return tr("clustered")

    @property
    def clusters(self) -> int:
        return self.column

    def record(self, fit: Model) -> dict[str, object]:
        return {"cluster": fit.table[self.column].name}

    def covariance(self, fit: Model) -> Covariance:
        """This is the sandwich of each cluster's scores, with both corrections of R's `vcovCL`."""
        (numbers, count), name = cluster_numbers(fit, self.column), fit.table[self.column].name
        if count < 2 or not fit.df_residual:
            return one_cluster(name) if count < 2 else Covariance(math.nan)
        totals, done = np.zeros((fit.rank, count)), 0
        for rows in Residuals.of_used_rows(fit):
            own = numbers[done : (done := done + len(rows.rows))]
            for total, scores in zip(totals, rows.weighted_gradients * rows.weighted, strict=True):
                np.add.at(total, own, scores)
        sandwich = totals @ totals.T * (count / (count - 1) * (fit.n - 1) / fit.df_residual)
        if np.trace(sandwich) <= 1e-20 * fit.sse:
            sentence = tr("The fit follows each {name} exactly, so those clusters give no errors.", name=name)
            return Covariance(math.nan, note=sentence)
        note = tr("The errors allow for {count:,} clusters of {name}.")
        if count < _FEW_CLUSTERS:
            note = tr("The errors allow for {count:,} clusters of {name}, which is too few to trust them.")
        return Covariance(1, sandwich, count - 1, note=note.format(count=count, name=name))

    def in_r(self, fit: Model, names: Mapping[int, str]) -> str:
        return f'sandwich::vcovCL(fit, cluster = factor(d${names[self.column]}), type = "HC1")'
