"""This is the frozen result that every view and every export is made from."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..analyses.held_rows import followers
from ..base.arrays import NO_SLOTS, Ints
from ..base.errors import InputError
from ..base.keys import shortcut_name
from ..base.lazy import lazy
from ..base.messages import tr
from ..data.selection import NOTHING, Selection
from ..data.table import Table
from ..design.formula import Formula
from ..design.rows import Rows
from ..design.survey import Survey
from ..fitting.outcome import Outcome, refit
from ..methods.model import Model
from ..uncertainty.inference import Inference
from .document import Document
from .side_by_side import NONE_KEPT, SideBySide
from .view import View


@dataclass(frozen=True, eq=False)
class State:
    document: Document
    view: View = field(default_factory=View)
    selection: Selection = NOTHING
    outcome: Outcome | None = None
    inference: Inference | None = None
    pinned_outcome: Outcome | None = None
    fit_is_current: bool = False
    rows_are_current: bool = False
    """This says whether `outcome`, and the row sums in `inference`, are those of this very document."""
    before_gesture: Table | None = None
    touched: Ints = field(default_factory=lambda: NO_SLOTS)
    """These are the rows of the gesture under way, or of the last edit."""
    on_canvas: bool = False
    scene: int = 0
    """This changes when other data is opened."""
    edits_waiting: bool = False
    """This says whether the user has asked for changes that are not in the document yet."""
    stopped: bool = False
    """This says whether the work on some figures was cancelled, or failed."""
    side_by_side: SideBySide = NONE_KEPT
    """Like the fit, these may lag behind the data."""

    @staticmethod
    def solved(document: Document, view: View | None = None, earlier: Outcome | None = None) -> State:
        """Work out all the figures at once, for exports and the command line."""
        outcome = refit(document.table, document.spec, earlier)
        pinned = refit(document.pinned.table, document.pinned.spec) if document.pinned else None
        inference = outcome.inference().completed() if outcome.fit else None
        kept = SideBySide.of(document)
        return State(
            document, view or View(), NOTHING, outcome, inference, pinned, True, True, side_by_side=kept
        )

    @property
    def is_complete(self) -> bool:
        has_pinned = self.pinned_outcome is not None or self.document.pinned is None
        return self.rows_are_current and has_pinned and self.kept_are_current

    @property
    def kept_are_current(self) -> bool:
        return self.side_by_side.is_of(self.document, self.before_gesture is not None)

    def completed(self) -> State:
        """Work out any figure that is still missing or out of date. Any thread may call this."""
        return self if self.is_complete else State.solved(self.document, self.view, self.outcome)

    def still_has(self, seen: State) -> bool:
        """Tell whether all the slots and columns of an earlier state are still there."""
        if self.document.source.identity is not seen.document.source.identity:
            return False
        if self.table is seen.table:
            return True
        return self.table.size >= seen.table.size and self.table.by_id.keys() >= seen.table.by_id.keys()

    @property
    def pinned_fit(self) -> Model | None:
        return self.pinned_outcome.fit if self.pinned_outcome else None

    @property
    def table(self) -> Table:
        return self.document.table

    @lazy
    def formula(self) -> Formula | None:
        try:
            return self.document.spec.formula(self.table)
        except InputError:
            return None

    @lazy
    def fit(self) -> Model | None:
        """May lag behind the data, but is always of the present model."""
        fit = self.inference.fit if self.inference else None
        return fit if fit and (self.fit_is_current or self._is_of_this_model(fit)) else None

    def _is_of_this_model(self, fit: Model) -> bool:
        return (
            fit.formula == self.formula
            and self.outcome is not None
            and self.outcome.spec.method.key == self.document.spec.method.key
        )

    @lazy
    def touched_rows(self) -> Rows:
        """All plots share these, once there is a formula."""
        assert self.formula
        return Rows.at(self.table, self.formula, np.sort(self.touched))

    @property
    def survey(self) -> Survey | None:
        """Like the fit, this may lag behind the data."""
        design = self.outcome.design if self.outcome else None
        return design.survey if design and design.formula == self.formula else None

    @property
    def shown_fit(self) -> Model | None:
        return None if self.view.hide_fit else self.fit

    @property
    def problem(self) -> str:
        """This says why `shown_fit` is None."""
        if self.fit:
            hidden = tr("The best fit is hidden. {keys} shows it again.", keys=shortcut_name("Ctrl+Shift+H"))
            return hidden if self.view.hide_fit else ""
        if self.outcome and self.fit_is_current:
            return self.outcome.problem
        return tr("The fit was stopped.") if self.stopped else tr("Fitting…")

    @property
    def waiting_text(self) -> str:
        """A view shows this until it has its first result."""
        return tr("This was stopped.") if self.stopped else tr("Working…")

    def shown(self) -> Inference:
        """Return the figures for a copy of what is on screen, where a hidden fit stays hidden."""
        if self.shown_fit is None:
            raise InputError(self.problem)
        return self.required()

    def required(self) -> Inference:
        if self.fit is None or self.inference is None:
            raise InputError(self.problem)
        return self.inference

    @lazy
    def axis(self) -> int | None:
        if self.formula is None:
            return None
        columns = [column for column in self.formula.predictor_columns if column != self.formula.by]
        if self.view.axis in columns:
            return self.view.axis
        categories = self.formula.category_columns
        return min(columns, key=lambda i: i in categories)

    @lazy
    def group(self) -> int | None:
        wanted = (self.view.group, self.document.spec.by, *self.groups)
        return next((column for column in wanted if column in self.groups), None)

    @lazy
    def groups(self) -> list[int]:
        """Any of these categories can have a line for each level."""
        categories = self.formula.category_columns if self.formula else ()
        return [column for column in categories if column != self.axis and column not in self.followers]

    @lazy
    def followers(self) -> list[int]:
        """These predictors are computed from the one on the x axis, and so vary along the line."""
        return (
            followers(self.table, self.formula, self.axis) if self.formula and self.axis is not None else []
        )
