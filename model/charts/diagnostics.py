"""These are the diagnostic charts. Each shows the rows in the fit, and says in a sentence how to read it."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ..analyses.held_rows import held_frame
from ..base import distributions
from ..base.arrays import Floats, Ints, norm
from ..base.lazy import lazy
from ..base.messages import in_english, tr
from ..design.rows import Rows
from ..methods.linear import LinearModel, as_linear
from ..methods.model import HasInfluence, Model
from ..methods.residuals import Fitted, Influence, Residuals, residuals_of
from ..reports.row_figures import residual_name
from ..workspace.state import State
from ..workspace.view import View
from .chart import Axis, Chart
from .digest import Digest
from .error_bars import Bars
from .geometry import Extent, Viewport
from .shapes import Ink, Key, Line, Points, Shape
from .styling import MOST_LIVE_POINTS, Styling


class Diagnostic(Chart):
    title = ""
    reading = ""
    needs: type = Model
    needs_error = False
    follows_fit = True
    quick_shapes = False
    is_smoothed = False
    names_rows = True

    def __init__(self, state: State, fit: Model, about: int = 0) -> None:
        """`about` is a regressor or a column, for the charts that have one each."""
        self.state, self.fit, self.about = state, fit, about
        self.styling = Styling(state, fit.table)
        self.key = (type(self), about, fit, self.styling.key)
        self.data = fit
        self.subject = (type(self), about, state.scene, fit.formula)
        self.work = 6 * fit.design.work
        self.waiting = not state.fit_is_current
        self.message = fit.why_undefined if self.needs_error and not fit.noise > 0 else ""
        self.x, self.y = self.axes()
        self._digested: list[Shape] | None = None
        self.few_rows = (
            fit.table.size if fit.formula.sd is not None and fit.table.size <= MOST_LIVE_POINTS else 0
        )

    def axes(self) -> tuple[Axis, Axis]:
        raise NotImplementedError

    def place(self, rows: Residuals[Model]) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def points(self) -> Iterator[Points]:
        """The first pass also finds the smoother and the extreme rows."""
        digest = Digest(self.fit.table) if self._digested is None and self.fit.sse else None
        for rows in residuals_of(self.fit):
            x, y = self.place(rows)
            if digest and len(x):
                digest.add(rows.rows.slots, x, y, np.where(rows.rows.is_used, self.extremeness(rows), np.nan))
            yield from self.styling.points(rows.rows, x, y)
        if digest:
            smoother = digest.smoother() if self.is_smoothed else []
            self._digested = smoother + (digest.names() if self.names_rows else [])

    def extremeness(self, rows: Residuals[Model]) -> Floats:
        return np.abs(rows.weighted)

    def discounted(self, groups: list[Points]) -> list[tuple[Points, Floats]]:
        return self.styling.discounted(groups)

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        return self.guides(viewport) + (self._digested or [])

    def guides(self, viewport: Viewport) -> list[Shape]:
        return [self.guide(viewport, 0)]

    @staticmethod
    def guide(viewport: Viewport, slope: float) -> Line:
        x = viewport.across()
        return Line(x, slope * x, Ink.LINE, 1.5)

    @property
    def fitted_axis(self) -> Axis:
        return Axis(tr("fitted {response}", response=self.fit.response_name), may_be_log=True)

    @property
    def residual_axis(self) -> Axis:
        formula = self.fit.formula
        if formula.weights is None:
            return Axis(residual_name(self.fit))
        if formula.response.power == 1:
            return Axis(tr("weighted residual"))
        return Axis(tr("weighted residual of {response}", response=self.fit.scale_name))

    def residuals(self, rows: Residuals[Model]) -> Floats:
        """Return weighted residuals, so that an even band means that the weights are right."""
        return rows.weighted * (self.fit.unit * math.sqrt(self.fit.basis.weight_scale.unit))


class AgainstFitted(Diagnostic):
    title = tr("Residuals against fitted")
    reading = tr("Should be an even band: a bend means a term is missing, a funnel that the scatter varies.")
    is_smoothed = True

    def axes(self) -> tuple[Axis, Axis]:
        return self.fitted_axis, self.residual_axis

    def place(self, rows: Residuals[Model]) -> tuple[Floats, Floats]:
        return rows.on_model_scale, self.residuals(rows)


class AgainstOrder(Diagnostic):
    title = tr("Residuals against row order")
    reading = tr("Waves or drift mean that neighbouring rows are not independent.")
    is_smoothed = True

    def axes(self) -> tuple[Axis, Axis]:
        return Axis(tr("row")), self.residual_axis

    def place(self, rows: Residuals[Model]) -> tuple[Floats, Floats]:
        return self.fit.table.order.rows_of(rows.rows.slots) + 1.0, self.residuals(rows)


class NormalQuantiles(Diagnostic):
    title = tr("Normal Q-Q")
    reading = tr("Normal errors follow the line; ends that peel away are heavy tails.")
    needs_error = True

    def axes(self) -> tuple[Axis, Axis]:
        return Axis(tr("normal quantile")), Axis(tr("standardised residual"))

    @lazy
    def _by_slot(self) -> tuple[Floats, Floats]:
        residuals, quantiles = np.full((2, self.fit.table.size), np.nan)
        for rows in residuals_of(self.fit):
            residuals[rows.rows.slots] = rows.standardised
        known = np.flatnonzero(~np.isnan(residuals))
        n = len(known)
        offset = 3 / 8 if n <= 10 else 1 / 2  # As R's ppoints.
        shares = (np.arange(1, n + 1) - offset) / (n + 1 - 2 * offset)
        quantiles[known[residuals[known].argsort()]] = distributions.normal_quantiles(shares)
        return quantiles, residuals

    def place(self, rows: Residuals[Model]) -> tuple[Floats, Floats]:
        quantiles, residuals = self._by_slot
        return quantiles[rows.rows.slots], residuals[rows.rows.slots]

    def extremeness(self, rows: Residuals[Model]) -> Floats:
        return np.abs(self.place(rows)[1])

    def guides(self, viewport: Viewport) -> list[Shape]:
        return [self.guide(viewport, 1)]


class ScaleLocation(Diagnostic):
    title = tr("Scale-location")
    reading = tr("A rising or falling band means that the scatter depends on the fitted value.")
    needs_error = is_smoothed = True

    def axes(self) -> tuple[Axis, Axis]:
        return self.fitted_axis, Axis(tr("√|standardised residual|"))

    def place(self, rows: Residuals[Model]) -> tuple[Floats, Floats]:
        return rows.on_model_scale, np.sqrt(np.abs(rows.standardised))

    def extremeness(self, rows: Residuals[Model]) -> Floats:
        return np.abs(rows.standardised)

    def guides(self, viewport: Viewport) -> list[Shape]:
        return []


class Leverage(Diagnostic):
    title = tr("Leverage and Cook's distance")
    reading = tr("A point beyond a dashed contour moves the fit on its own.")
    needs = HasInfluence
    needs_error = True

    def axes(self) -> tuple[Axis, Axis]:
        return Axis(tr("leverage")), Axis(tr("standardised residual"))

    def place(self, rows: Residuals[Model]) -> tuple[Floats, Floats]:
        assert isinstance(rows, Influence)
        return rows.leverage, rows.standardised

    def extremeness(self, rows: Residuals[Model]) -> Floats:
        assert isinstance(rows, Influence)
        return rows.cooks_distance

    def frame(self, bounds: Extent | None) -> Extent:
        return super().frame(bounds and bounds._replace(left=0, top=bounds.top + bounds.height / 8))

    def guides(self, viewport: Viewport) -> list[Shape]:
        leverage = np.linspace(*viewport.extent[:2], 120)
        leverage[(leverage <= 0) | (leverage >= 1)] = np.nan
        shapes = super().guides(viewport)
        for distance in (0.5, 1):
            reach = np.sqrt(distance * self.fit.rank * (1 - leverage) / leverage)
            shapes += [Line(leverage, side * reach, Ink.GUIDE, 1, dashed=True) for side in (1, -1)]
        return shapes

    def legend(self) -> list[Key]:
        return [Key(tr("Cook's 0.5 and 1"), line=Ink.GUIDE, dashed=True)]


class ObservedPredicted(Diagnostic):
    title = tr("Observed against predicted")
    reading = tr("The closer the points are to the diagonal, the more the model explains.")

    def axes(self) -> tuple[Axis, Axis]:
        return self.fitted_axis, Axis(
            tr("observed {response}", response=self.fit.response_name), may_be_log=True
        )

    def place(self, rows: Residuals[Model]) -> tuple[Floats, Floats]:
        return rows.on_model_scale, rows.rows[self.fit.formula.response]

    def guides(self, viewport: Viewport) -> list[Shape]:
        return [self.guide(viewport, 1)]


class AddedVariable(Diagnostic):
    title = tr("Added variable")
    reading = tr("What is left of each once the other terms are taken out; the slope is the coefficient.")
    needs = HasInfluence

    def axes(self) -> tuple[Axis, Axis]:
        label = tr("{name} | others")
        return Axis(label.format(name=self.fit.names[self.about])), Axis(
            label.format(name=self.fit.response_name)
        )

    def place(self, rows: Residuals[Model]) -> tuple[Floats, Floats]:
        fit = as_linear(self.fit)
        root = fit.space.raw_root[self.about]
        length = norm(root)
        left_over = (root / length) @ rows.gradients / length
        y = rows.residuals + fit.scaled_estimates[self.about] * left_over * fit.unit
        with np.errstate(over="ignore"):
            return np.ldexp(left_over, fit.basis.response_scale.exponent - fit.basis.exponents[self.about]), y

    def guides(self, viewport: Viewport) -> list[Shape]:
        return [self.guide(viewport, self.fit.estimates[self.about])]


class PartialResidual(Diagnostic):
    title = tr("Partial residual")
    reading = tr("If the points bend away from the line, this predictor needs another form.")
    is_smoothed = True

    def axes(self) -> tuple[Axis, Axis]:
        return Axis.of_column(self.state, self.about), Axis(
            tr("component + {residual}", residual=residual_name(self.fit))
        )

    def _component(self, x: Floats) -> Floats:
        """Return what this predictor adds to the fit, with the others held."""
        usual = self.fit.design.usual_values[self.about]
        scaled = Fitted(self.fit, held_frame(self.fit, {self.about: np.append(x, usual)})).scaled
        return np.asarray((scaled[:-1] - scaled[-1]) * self.fit.unit)

    def place(self, rows: Residuals[Model]) -> tuple[Floats, Floats]:
        x = rows.rows.columns[self.about]
        return x, rows.residuals + self._component(x)

    def guides(self, viewport: Viewport) -> list[Shape]:
        x = viewport.across(160)
        return [Line(x, self._component(x), Ink.LINE, 1.5)]


class Linearised(Diagnostic):
    title = tr("Linearised")
    reading = tr("With the transforms on the axes, the points should follow the straight line.")
    names_rows = False

    def axes(self) -> tuple[Axis, Axis]:
        return Axis(self.fit.names[-1]), Axis(self.fit.response_name)

    def place(self, rows: Residuals[Model]) -> tuple[Floats, Floats]:
        (term,) = self.fit.formula.terms
        with np.errstate(over="ignore"):
            return np.prod([rows.rows[v] for v in term], axis=0), rows.rows[self.fit.formula.response]

    def rows_at(self, slots: Ints) -> Rows | None:
        return (
            None if self.fit.formula.sd is None else Rows.at(self.fit.table, self.fit.formula, slots).used()
        )

    def bars(self, rows: Rows | None) -> list[Bars]:
        formula = self.fit.formula
        if rows is None or formula.weights is None or rows.formula != formula:
            return []
        across = None if formula.x_sd is None else rows.sd_of_term()
        return [Bars(*self.place(Residuals(self.fit, rows)), rows[formula.weights] ** -0.5, across)]

    def guides(self, viewport: Viewport) -> list[Shape]:
        x, estimates = np.array(viewport.extent[:2]), self.fit.estimates
        return [Line(x, estimates[-1] * x + (estimates[0] if self.fit.formula.intercept else 0))]


_PLAIN: dict[str, type[Diagnostic]] = {
    "residuals-fitted": AgainstFitted,
    "residuals-order": AgainstOrder,
    "qq": NormalQuantiles,
    "scale-location": ScaleLocation,
    "leverage": Leverage,
    "observed-predicted": ObservedPredicted,
}


def diagnostics_of(fit: Model) -> dict[str, tuple[str, type[Diagnostic], int]]:
    """Return those that apply by name, each with its title, its kind and what it is about."""
    found = {name: (kind.title, kind, 0) for name, kind in _PLAIN.items()}
    if isinstance(fit, LinearModel):
        formula = fit.formula
        if len(formula.terms) == 1 and not formula.categories and not formula.is_straight_line:
            found["linearised"] = (Linearised.title, Linearised, 0)
        with in_english():
            keys = fit.design.names
        for j, name in enumerate(fit.design.names):
            if name and fit.space.kept[j]:
                found[f"added-variable:{keys[j]}"] = (f"{AddedVariable.title}: {name}", AddedVariable, j)
        for column in (fit.table[i] for i in formula.predictor_columns if i not in fit.basis.levels):
            title = f"{PartialResidual.title}: {column.name}"
            found[f"partial-residual:{column.name}"] = (title, PartialResidual, column.id)
    return {name: entry for name, entry in found.items() if isinstance(fit, entry[1].needs)}


def usual_diagnostics(fit: Model | None) -> list[str]:
    """Return the four that are shown at first, with the row order in place of one that does not apply."""
    return [
        name if fit is None or isinstance(fit, _PLAIN[name].needs) else "residuals-order"
        for name in View().diagnostics
    ]


def chosen_diagnostics(state: State) -> list[str]:
    """Return the names of the view's four, with the usual one in place of any that the fit lacks."""
    known = diagnostics_of(state.fit) if state.fit else _PLAIN
    wanted = zip((*state.view.diagnostics, "", "", "", ""), usual_diagnostics(state.fit), strict=False)
    return [name if name in known else usual for name, usual in wanted]
