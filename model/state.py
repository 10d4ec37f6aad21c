"""The frozen result that every view and every export is made from."""

from __future__ import annotations

from dataclasses import dataclass, field

from .arrays import NO_SLOTS, Ints
from .data.selection import NOTHING, Selection
from .data.table import Table
from .document import Document, View
from .errors import InputError
from .lazy import lazy
from .regression.fit import Fit
from .regression.fitting import Outcome, refit
from .regression.formula import Formula
from .regression.inference import Inference


@dataclass(frozen=True, eq=False)
class State:
    document: Document
    view: View = field(default_factory=View)
    selection: Selection = NOTHING
    outcome: Outcome | None = None
    inference: Inference | None = None
    pinned_fit: Fit | None = None
    fit_is_current: bool = False
    rows_are_current: bool = False
    """Whether `outcome`, and the row sums in `inference`, are those of this very document."""
    before_gesture: Table | None = None
    touched: Ints = field(default_factory=lambda: NO_SLOTS)
    """The rows of the gesture under way, or of the last edit."""
    on_canvas: bool = False
    scene: int = 0
    """Changes when other data is opened."""

    @staticmethod
    def solved(document: Document, view: View | None = None, earlier: Outcome | None = None) -> State:
        """With all figures at once, for exports and the command line."""
        outcome = refit(document.table, document.spec, earlier)
        pinned = refit(document.pinned.table, document.pinned.spec).fit if document.pinned else None
        inference = Inference.of(outcome.fit) if outcome.fit else None
        return State(document, view or View(), NOTHING, outcome, inference, pinned, True, True)

    @property
    def table(self) -> Table:
        return self.document.table

    @lazy
    def formula(self) -> Formula | None:
        if self.fit_is_current and self.outcome:
            return self.outcome.formula
        try:
            return Formula.of(self.document.spec, self.table)
        except InputError:
            return None

    @property
    def fit(self) -> Fit | None:
        """May lag behind the data, but is always of the present model."""
        fit = self.inference.fit if self.inference else None
        return fit if fit and (self.fit_is_current or fit.formula == self.formula) else None

    @property
    def shown_fit(self) -> Fit | None:
        return None if self.view.hide_fit else self.fit

    @property
    def problem(self) -> str:
        """Why `shown_fit` is None."""
        if self.fit:
            return "The best fit is hidden. Reveal it on the Learn tab." if self.view.hide_fit else ""
        return self.outcome.problem if self.outcome and self.fit_is_current else "Fitting…"

    def required(self) -> Inference:
        if self.fit is None or self.inference is None:
            raise InputError(self.problem)
        return self.inference

    @lazy
    def axis(self) -> int | None:
        if self.formula is None:
            return None
        columns = self.formula.predictor_columns
        if self.view.axis in columns:
            return self.view.axis
        return min(columns, key=self.formula.category_columns.__contains__)

    @lazy
    def group(self) -> int | None:
        columns = [c for c in self.formula.category_columns if c != self.axis] if self.formula else []
        return self.view.group if self.view.group in columns else next(iter(columns), None)
