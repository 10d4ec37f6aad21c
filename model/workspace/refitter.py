"""This keeps the figures of the `State` up with its document, at once or from the worker."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from ..base.messages import tr
from ..design.effort import OverBudget
from ..fitting.outcome import Outcome, refit
from ..uncertainty.inference import Inference
from .document import Pinned
from .side_by_side import NONE_KEPT, SideBySide
from .state import State
from .worker import Worker


@dataclass
class Budget:
    """This is the work, in values passed over, that is done at once. Each is a few milliseconds at most."""

    fit: int = 3_000_000
    rows: int = 150_000
    panel: int = 10_000


class Refitter(QObject):
    changed = Signal(object)

    def __init__(self, state: State, budget: Budget, parent: QObject) -> None:
        super().__init__(parent)
        self.state = state
        self.worker = Worker(self)
        self.rows_worker = Worker(self)
        """A bootstrap may take a minute, for which the line must not wait."""
        self._budget = budget
        self._pinned: Pinned | None = None

    def publish(self, state: State) -> None:
        self.state = state
        self.changed.emit(state)

    def solve(self, state: State) -> None:
        """Publish a state whose document may have changed, with what is known of its figures."""
        if state.scene != self.state.scene:
            state = replace(state, outcome=None, inference=None, pinned_outcome=None, side_by_side=NONE_KEPT)
            self._pinned = None
            for kind in ("fit", "pinned", "kept"):
                self.worker.withdraw(kind)
            self.rows_worker.withdraw("rows")
        elif state.document.spec != self.state.document.spec:
            self.worker.withdraw("fit")
        table, spec, outcome = state.table, state.document.spec, state.outcome
        in_gesture = state.before_gesture is not None
        state = self._with_kept_fits(self._with_pinned_fit(state))
        if outcome and outcome.is_of(table, spec, in_gesture) and state.fit_is_current:
            self.publish(state)
            return
        if not in_gesture:
            self.rows_worker.withdraw("rows")
        try:
            outcome = refit(table, spec, outcome, budget=self._budget.fit, in_gesture=in_gesture)
        except OverBudget:
            self.state = replace(state, fit_is_current=False, rows_are_current=False)
            self.worker.request(
                "fit",
                lambda: refit(table, spec, self.state.outcome, in_gesture=in_gesture),
                self._take_outcome,
                tr("Fitting"),
            )
            self.publish(self.state)
        else:
            self.worker.withdraw("fit")
            self.publish(self._with_outcome(state, outcome))

    def _take_outcome(self, outcome: Outcome) -> None:
        self.publish(self._with_outcome(self.state, outcome))

    def _with_outcome(self, state: State, outcome: Outcome) -> State:
        current = outcome.is_of(state.table, state.document.spec, state.before_gesture is not None)
        state = replace(state, outcome=outcome, fit_is_current=current, rows_are_current=current)
        if outcome.fit is None:
            return replace(state, inference=None)
        inference = outcome.inference().borrowing_from(state.inference)
        if inference.work <= self._budget.rows:
            self.rows_worker.withdraw("rows")
            return replace(state, inference=inference.completed())
        self.rows_worker.request("rows", inference.completed, self._take_row_sums, tr("Fitting"))
        return replace(state, inference=inference, rows_are_current=False)

    def _take_row_sums(self, inference: Inference) -> None:
        shown = self.state.inference
        if shown and (shown.fit, shown.errors) == (inference.fit, inference.errors):
            inference = replace(inference, level=shown.level)
            self.publish(replace(self.state, inference=inference, rows_are_current=self.state.fit_is_current))
        elif shown and not self.state.rows_are_current:
            # The next change will show them: painting for them alone would slow a drag.
            self.state = replace(self.state, inference=shown.borrowing_from(inference))

    def _with_kept_fits(self, state: State) -> State:
        if state.kept_are_current:
            self.worker.withdraw("kept")
            return state
        fit = partial(SideBySide.of, state.document, in_gesture=state.before_gesture is not None)
        try:
            kept = fit(state.side_by_side, self._budget.fit / 2)
        except OverBudget:
            self.worker.request(
                "kept",
                lambda: fit(self.state.side_by_side),
                lambda kept: self.publish(replace(self.state, side_by_side=kept)),
                tr("Fitting"),
            )
            return state
        self.worker.withdraw("kept")
        return replace(state, side_by_side=kept)

    def _with_pinned_fit(self, state: State) -> State:
        pinned = state.document.pinned
        if pinned is self._pinned:
            return state
        self._pinned = pinned
        self.worker.withdraw("pinned")
        if pinned is None:
            return replace(state, pinned_outcome=None)
        try:
            outcome = refit(pinned.table, pinned.spec, state.outcome, budget=self._budget.fit)
        except OverBudget:
            self.worker.request(
                "pinned",
                lambda: refit(pinned.table, pinned.spec),
                lambda outcome: self.publish(replace(self.state, pinned_outcome=outcome)),
                tr("Fitting"),
            )
            return replace(state, pinned_outcome=None)
        return replace(state, pinned_outcome=outcome)
