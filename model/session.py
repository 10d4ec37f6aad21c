"""The one place where things change: it takes edits, keeps the history, refits and signals."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from .arrays import NO_SLOTS, Ints
from .data.selection import NOTHING, Selection
from .document import Document, Pinned, View
from .history import History
from .regression.fit import Fit
from .regression.fitting import Outcome, OverBudget, refit
from .regression.inference import Inference, RowSums
from .state import State
from .worker import Worker

FIT_BUDGET = 3_000_000
PASS_BUDGET = 150_000
"""Work, in values, that is done at once on the GUI thread: each is a few milliseconds at most."""


class Session(QObject):
    changed = Signal(object)
    """Carries the new `State`."""
    announced = Signal(str)
    """A passing sentence for the user."""
    pointed = Signal(str)
    """Where the mouse is in the data, in words."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.slow_worker = Worker(self)
        """For views beyond the first screen, so that they never hold up the line."""
        self.state = State(document)
        self._before_gesture: Document | None = None
        self.load(document)

    @property
    def document(self) -> Document:
        return self.state.document

    @property
    def settled_document(self) -> Document:
        """Without the gesture that is under way."""
        return self._before_gesture or self.document

    @property
    def unsaved(self) -> bool:
        return self.history.revision != self.saved_revision

    @property
    def busy(self) -> bool:
        return self.worker.busy or self.slow_worker.busy

    def close(self) -> None:
        self.worker.close()
        self.slow_worker.close()

    def load(self, document: Document, view: View | None = None, *, saved: bool = True) -> None:
        self.history = History()
        self.saved_revision: int | None = self.history.revision if saved else None
        self._before_gesture = None
        self._pinned: Pinned | None = None
        self._solve(State(document, view or View(), scene=self.state.scene + 1))

    def mark_saved(self, revision: int) -> None:
        self.saved_revision = revision
        self._publish(self.state)

    def apply(
        self, label: str, document: Document, touched: Ints = NO_SLOTS, *, on_canvas: bool = False
    ) -> None:
        """One step of the history. It ends the gesture, if one is under way."""
        before, gesture, self._before_gesture = self.settled_document, self._before_gesture, None
        if document is not before:
            self.history.record(label, before, document)
        elif gesture is None:
            return
        self._move_to(document, touched, on_canvas)

    def edit(
        self, label: str, change: Callable[[Document], Document], rows: int, *, on_canvas: bool = False
    ) -> None:
        """Apply a change to this many rows: at once, or from the worker if it would stall the window."""
        before = self.document

        def take(document: Document) -> None:
            if self.document is before:
                self.apply(label, document, on_canvas=on_canvas)
            else:
                self.announced.emit(f"“{label}” was dropped, as the data changed meanwhile.")

        if rows <= PASS_BUDGET:
            take(change(before))
        else:
            self.worker.request(("edit", label), lambda: _with_counts(change(before)), take)

    def preview(self, document: Document, touched: Ints) -> None:
        """A moment of a gesture on the canvas, which `apply` or `cancel` will end."""
        self._before_gesture = self.settled_document
        self._move_to(document, touched, on_canvas=True)

    def cancel(self) -> None:
        if self._before_gesture is not None:
            self.apply("", self._before_gesture, self.state.touched, on_canvas=True)

    def undo(self) -> None:
        if self._before_gesture is not None:
            self.cancel()
        elif self.history.undo_label is not None:
            self._move_to(self.history.undo(self.document), NO_SLOTS, on_canvas=False)

    def redo(self) -> None:
        if self._before_gesture is None and self.history.redo_label is not None:
            self._move_to(self.history.redo(self.document), NO_SLOTS, on_canvas=False)

    def select(self, selection: Selection) -> None:
        if selection or self.state.selection:
            self._publish(replace(self.state, selection=selection))

    def show(self, **changes: Any) -> None:
        """Change fields of the `View`."""
        if (view := replace(self.state.view, **changes)) != self.state.view:
            self._publish(replace(self.state, view=view))

    def _move_to(self, document: Document, touched: Ints, on_canvas: bool) -> None:
        old, new = self.state.table, document.table
        same_rows = old.size == new.size and (old.flags is new.flags or old.order.count == new.order.count)
        other_data = replace(document.source, guessed=False) != replace(self.document.source, guessed=False)
        self._solve(
            replace(
                self.state,
                document=document,
                selection=self.state.selection if same_rows and not other_data else NOTHING,
                before_gesture=self._before_gesture.table if self._before_gesture else None,
                touched=touched,
                on_canvas=on_canvas,
                scene=self.state.scene + other_data,
            )
        )

    def _solve(self, state: State) -> None:
        table, spec, outcome = state.table, state.document.spec, state.outcome
        in_gesture = state.before_gesture is not None
        state = self._with_pinned_fit(state)
        if outcome and outcome.is_of(table, spec, in_gesture) and state.fit_is_current:
            self._publish(state)
            return
        try:
            outcome = refit(table, spec, outcome, budget=FIT_BUDGET, in_gesture=in_gesture)
        except OverBudget:
            self.worker.request(
                "fit",
                lambda: refit(table, spec, self.state.outcome, in_gesture=in_gesture),
                self._take_outcome,
            )
            self._publish(replace(state, fit_is_current=False, rows_are_current=False))
        else:
            self.worker.withdraw("fit")
            self._publish(self._with_outcome(state, outcome))

    def _take_outcome(self, outcome: Outcome) -> None:
        if not self.state.fit_is_current:
            self._publish(self._with_outcome(self.state, outcome))

    def _with_outcome(self, state: State, outcome: Outcome) -> State:
        current = outcome.is_of(state.table, state.document.spec, state.before_gesture is not None)
        state = replace(state, outcome=outcome, fit_is_current=current, rows_are_current=current)
        if (fit := outcome.fit) is None:
            return replace(state, inference=None)
        if fit.work <= PASS_BUDGET:
            return replace(state, inference=Inference.of(fit))
        self.worker.request("rows", lambda: Inference.of(fit), self._take_row_sums)
        return replace(
            state, inference=Inference(fit, _sums_to_show(state.inference, fit)), rows_are_current=False
        )

    def _take_row_sums(self, inference: Inference) -> None:
        shown = self.state.inference
        if shown and shown.fit is inference.fit:
            self._publish(
                replace(self.state, inference=inference, rows_are_current=self.state.fit_is_current)
            )
        elif shown and not self.state.rows_are_current and (sums := _sums_to_show(inference, shown.fit)):
            # The next change will show them: painting for them alone would slow a drag.
            self.state = replace(self.state, inference=Inference(shown.fit, sums))

    def _with_pinned_fit(self, state: State) -> State:
        pinned = state.document.pinned
        if pinned is self._pinned:
            return state
        self._pinned = pinned

        def take(outcome: Outcome) -> None:
            if self._pinned is pinned:
                self._publish(replace(self.state, pinned_fit=outcome.fit))

        try:
            fit = refit(pinned.table, pinned.spec, state.outcome, budget=FIT_BUDGET).fit if pinned else None
        except OverBudget:
            assert pinned is not None
            fit = None
            self.worker.request("pinned", lambda: refit(pinned.table, pinned.spec), take)
        return replace(state, pinned_fit=fit)

    def _publish(self, state: State) -> None:
        self.state = state
        self.changed.emit(state)


def _with_counts(document: Document) -> Document:
    """Has the table work out what the window will ask of it first."""
    _ = document.table.order, document.table.changes
    return document


def _sums_to_show(earlier: Inference | None, fit: Fit) -> RowSums | None:
    """Those of an earlier fit of the same model stand in, dimmed, until the pass is done."""
    return earlier.row_sums if earlier and earlier.fit.spec == fit.spec else None
