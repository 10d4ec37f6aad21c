"""Robust errors take each row's scatter from its own residual, by White's sandwich and its corrections."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..base.messages import tr
from ..methods.model import HasInfluence, Model
from ..methods.residuals import Influence
from .covariance import UNKNOWN, Covariance
from .kind import Uncertainty

Kind = Literal["HC0", "HC1", "HC2", "HC3"]
_SLACK_POWERS = {"HC2": 0.5, "HC3": 1.0}


@dataclass(frozen=True)
class Robust(Uncertainty):
    kind: Kind
    needs = HasInfluence

    @property
    def title(self) -> str:
        return tr("Robust, {kind}", kind=self.kind)

    @property
    def label(self) -> str:
        return self.kind

    def record(self, fit: Model) -> dict[str, object]:
        return {"robust": self.kind}

    def covariance(self, fit: Model) -> Covariance:
        assert isinstance(fit, HasInfluence)
        sandwich = np.zeros((fit.rank, fit.rank))
        for rows in Influence.of_used_rows(fit):
            sizes = rows.weighted
            if self.kind in _SLACK_POWERS:
                sizes = sizes / rows.slack ** _SLACK_POWERS[self.kind]
            scores = rows.weighted_gradients * sizes
            sandwich += scores @ scores.T
        if not fit.df_residual or not np.isfinite(sandwich).all():
            return UNKNOWN
        return Covariance(1, sandwich * (fit.n / fit.df_residual if self.kind == "HC1" else 1))

    def in_r(self, fit: Model, names: Mapping[int, str]) -> str:
        if fit.formula.curve:  # sandwich's own needs the leverages, which R does not give for a curve.
            factor = " * nrow(J) / (nrow(J) - ncol(J))" if self.kind == "HC1" else ""
            slack = f"(1 - rowSums(qr.Q(qr(J))^2))^{_SLACK_POWERS.get(self.kind, 0)}"
            scores = f"backsolve(qr.R(qr(J)), t(qr.Q(qr(J)) * c(fit$m$resid()) / {slack}))"
            return f"local({{J <- as.matrix(fit$m$gradient()); tcrossprod({scores}){factor}}})"
        return f'sandwich::vcovHC(fit, type = "{self.kind}")'
