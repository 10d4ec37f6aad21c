"""The loss is SSE/2n plus λΣ|β| or (λ/2)Σβ², on standardised predictors and with a free intercept."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Floats, ratio
from ...base.errors import InputError
from ...base.formatting import exact, short
from ...base.messages import tr, trn
from ...base.pairs import Pair
from ...design.design import Design
from ...design.effort import CALL, Effort
from ..least_squares.fit import LeastSquaresFit
from ..least_squares.method import LeastSquares
from ..linear import LinearModel
from ..model import Method, Model, setting
from .paths import exact_lasso, lasso_path, ridge_path
from .tuning import Standardised, Tuning

_GRID_SIZE = 100
_CALLS_PER_CORNER = 30


@dataclass(frozen=True, eq=False)
class PenalisedFit(LinearModel):
    tuning: Tuning
    penalty: float
    penalty_unit: float
    """This turns the tuning's scaled penalties into the user's."""
    is_rough: bool
    """The tuning's sums were taken in a gesture, and are not to be kept."""

    has_errors = False

    @property
    def cancellation(self) -> float:
        return self.tuning.start.solution.size / math.sqrt(self.sse) if self.sse else 0

    @property
    def baseline(self) -> Model:
        return self.tuning.start

    @property
    def own_columns(self) -> Floats:
        return self.tuning.start.own_columns

    @property
    def reading_noise(self) -> float:
        return math.nan

    @property
    def is_tuned(self) -> bool:
        return self.method.settings["penalty"] is None

    @property
    def chosen_settings(self) -> dict[str, float | None]:
        return {"penalty": self.penalty}

    def _is_written(self, estimate: float, name: str) -> bool:
        return bool(estimate) or not name

    @property
    def notes(self) -> list[str]:
        chosen = tr("{folds}-fold cross-validation chose λ = {penalty}.")
        notes = [
            (chosen if self.is_tuned else "λ = {penalty}.").format(
                folds=self.tuning.folds, penalty=short(self.penalty)
            )
        ]
        if zeros := int(np.count_nonzero(self.scaled_estimates[1:] == 0)):
            notes.append(trn("{count} slope is 0.", "{count} slopes are 0.", zeros))
        return notes

    @property
    def why_undefined(self) -> str:
        return tr("The slopes are shrunk on purpose, so they have no errors, p-values or intervals.")


@dataclass(frozen=True)
class Penalised(Method):
    penalty: float | None = setting(
        None, "λ", tr("The strength of the penalty. Without a value, cross-validation chooses it.")
    )
    folds: int = 10
    seed: int = 1

    makes = PenalisedFit

    @abstractmethod
    def _tuning(self, start: LeastSquaresFit) -> Tuning: ...

    @abstractmethod
    def _solve(self, rows: Standardised, penalty: float) -> tuple[Floats, float]:
        """Return the standardised slopes, and the degrees of freedom that they use."""

    @abstractmethod
    def _penalty_unit(self, start: Model) -> float: ...

    def with_folds(self, folds: int, seed: int) -> Method:
        return replace(self, folds=folds, seed=seed)

    def in_r(self, arguments: str) -> str:
        return f"{self.key}({arguments}, lambda = {exact(self.penalty or 0)})"

    def fit(self, design: Design, previous: Model | None, effort: Effort) -> PenalisedFit:
        if not design.formula.intercept:
            raise InputError(tr("Ridge and the lasso need an intercept."))
        if not 0 <= (self.penalty or 0) < math.inf:
            raise InputError(tr("λ must be 0 or more."))
        count, penalty = len(design.basis.regressors), self.penalty
        path_work = count * (_CALLS_PER_CORNER * CALL + count * count)
        effort.spend(path_work)
        last = (
            previous if isinstance(previous, PenalisedFit) and type(previous.method) is type(self) else None
        )
        is_same = last and last.design is design and replace(last.method, **self.settings) == self
        if last and is_same and not last.is_rough:
            tuning, is_rough = last.tuning, False
        else:
            tuning, is_rough = self._tuning(LeastSquares().for_its_sums(design, effort)), effort.cut_corners
        if penalty is None and last and effort.in_gesture and last.is_tuned:
            penalty, effort.cut_corners = last.penalty, True
        elif penalty is None:
            effort.spend(5 * design.work + self.folds * path_work)
            penalty = float(tuning.penalties[tuning.validation.best]) * self._penalty_unit(tuning.start)
        return self._at(tuning, penalty, is_rough)

    def _at(self, tuning: Tuning, penalty: float, is_rough: bool) -> PenalisedFit:
        start, rows, unit = tuning.start, tuning.whole, self._penalty_unit(tuning.start)
        standardised, df = self._solve(rows, penalty / unit)
        slopes, first_row = standardised / rows.sds, start.space.triangle[0]
        centred = start.to_centred @ slopes
        coefficients = Pair(np.append((start.effects[0] - first_row[1:] @ centred) / first_row[0], centred))
        misses = (rows.y - rows.x @ standardised) * first_row[0]
        sse = float(misses @ misses)
        return PenalisedFit(
            method=self,
            design=start.design,
            basis=start.basis,
            sse=sse,
            explained=start.explained + start.sse - sse if slopes.any() else 0.0,
            noise=math.sqrt(ratio(sse, max(start.n - 1 - df, 0))),
            error_scale=math.nan,
            space=replace(start.space, kept=np.ones(len(first_row), bool)),
            coefficients=coefficients,
            scaled_estimates=np.append(start.basis.centring.estimates(coefficients)[0], slopes + 0.0),
            tuning=tuning,
            penalty=penalty,
            penalty_unit=unit,
            is_rough=is_rough,
        )


@dataclass(frozen=True)
class Ridge(Penalised):
    key = "ridge"
    title = tr("Ridge")
    description = tr("All slopes shrink towards 0, which steadies those of predictors that overlap.")

    def _tuning(self, start: LeastSquaresFit) -> Tuning:
        return Tuning(start, ridge_path, lambda _: np.geomspace(1e3, 1e-6, _GRID_SIZE), self.folds, self.seed)

    def _solve(self, rows: Standardised, penalty: float) -> tuple[Floats, float]:
        squares = np.linalg.svd(rows.x, compute_uv=False) ** 2
        df = float(np.sum(squares / (squares + max(penalty, 1e-28))))
        return ridge_path(rows.x, rows.y, np.array([penalty]))[0], df

    def _penalty_unit(self, start: Model) -> float:
        return 1


@dataclass(frozen=True)
class Lasso(Penalised):
    key = "lasso"
    title = tr("Lasso")
    description = tr("The slopes shrink, and the weakest become 0, so that it chooses among the predictors.")

    def _tuning(self, start: LeastSquaresFit) -> Tuning:
        def grid(tuning: Tuning) -> Floats:
            """As in glmnet, it falls from the least penalty that leaves no slope."""
            largest = float(np.abs(tuning.whole.y @ tuning.whole.x).max()) or 1
            return largest * np.geomspace(1, 1e-4 if start.df_residual else 1e-2, _GRID_SIZE)

        return Tuning(start, lasso_path, grid, self.folds, self.seed)

    def _solve(self, rows: Standardised, penalty: float) -> tuple[Floats, float]:
        slopes = exact_lasso(rows.x, rows.y, penalty)
        return slopes, int(np.count_nonzero(slopes))

    def _penalty_unit(self, start: Model) -> float:
        return start.unit
