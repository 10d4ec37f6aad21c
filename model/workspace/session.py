"""Things change only in the session, where edits take their turns and become history and a new `State`."""

import sys
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from ..base.arrays import NO_SLOTS, Ints
from ..base.errors import Cancelled, InputError
from ..base.messages import tr
from ..base.progress import between_frames
from ..data.selection import NOTHING, Selection
from .document import Document
from .history import History, Step
from .looks import following_names
from .refitter import Budget, Refitter
from .state import State
from .turns import Task, Turns
from .view import View
from .worker import Worker

T = TypeVar("T")
Change = Callable[[Document], Document]
Refused = Callable[[InputError], object]
IN_BACKGROUND = sys.maxsize
"""This is the work of an edit that may be slow however small it is, as one that has to import polars."""


class Session(QObject):
    changed = Signal(object)
    """This carries the new `State`."""
    announced = Signal(str)
    """This carries a passing sentence for the user."""
    refused = Signal(str)
    """This carries a sentence on why something was not done."""
    asked = Signal(str, object)
    """This carries a question, and by their titles the actions that answer it."""
    stopped = Signal(object)
    """This carries the exception that left some figures out of date, until `resume` is called."""
    axis_chosen = Signal(object, int)
    """This carries a plot, and 0 for its x axis or 1 for its y axis."""
    pointed = Signal(str)
    """This carries where the mouse is in the data, in words."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.budget = Budget()
        self.finish_input: Callable[[], bool] = lambda: True
        """The window sets this to take in what is being typed, and to tell whether it was valid."""
        self._refitter = Refitter(State(document), self.budget, self)
        self._turns = Turns(self)
        self.worker = self._refitter.worker
        self.slow_worker = Worker(self)
        """This serves the views beyond the first screen, so that they never hold up the line."""
        self.file_worker = Worker(self)
        self._figure_workers = (self.worker, self._refitter.rows_worker, self.slow_worker)
        self.workers = (self._turns.worker, self.file_worker, *self._figure_workers)
        self._before_gesture: Document | None = None
        self._frame_end = QTimer(self, singleShot=True, interval=0)
        self._frame_end.timeout.connect(between_frames.set)
        self._refitter.changed.connect(self.changed)
        self._turns.refused.connect(self.refused)
        self._turns.moved.connect(self._tell_of_waiting)
        for worker in self._figure_workers:
            worker.stopped.connect(self._stop)
        self.load(document)

    @property
    def state(self) -> State:
        return self._refitter.state

    @property
    def document(self) -> Document:
        return self.state.document

    @property
    def settled_document(self) -> Document:
        """This leaves out the gesture that is under way."""
        return self._before_gesture or self.document

    @property
    def unsaved(self) -> bool:
        return self.history.revision != self.saved_revision

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self.workers)

    def close(self) -> None:
        between_frames.set()
        self._turns.close()
        for worker in self.workers:
            worker.close()

    def load(self, document: Document, view: View | None = None, *, saved: bool = True) -> None:
        """Start afresh. Call it in a turn, from `after_edits`."""
        self.history = History()
        self.saved_revision: int | None = self.history.revision if saved else None
        self._before_gesture = None
        self._refitter.solve(
            State(document, view or View(), scene=self.state.scene + 1, edits_waiting=self._turns.busy)
        )

    def mark_saved(self, revision: int) -> None:
        self.saved_revision = revision
        self._update()

    def after_edits(self, task: Task, seen: State | None = None) -> None:
        """Run a task when all that the user has typed and done so far is in the document.

        A task that names rows or columns passes the state in which the user saw them.
        """
        if self._turns.in_turn or self.finish_input():
            self._add(task, seen)

    def work_in_turn(
        self, title: str, work: Callable[[], T], done: Callable[[T], object], refused: Refused | None = None
    ) -> None:
        """Work in the background, from within a turn, while later edits wait."""
        self._turns.hold(title, work, done, partial(self._report, refused))

    def work_on_file(
        self,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        refused: Refused | None = None,
        kind: Hashable | None = None,
    ) -> None:
        """Work in the background while edits go on. Jobs keep their order; a `kind` ends its last one."""
        self.file_worker.withdraw(kind)
        self.file_worker.request(kind or object(), work, done, title, partial(self._report, refused))

    def edit(
        self,
        label: str,
        change: Change,
        work: int = 0,
        *,
        touched: Ints = NO_SLOTS,
        on_canvas: bool = False,
        seen: State | None = None,
        then: Task = lambda: None,
        refused: Refused | None = None,
    ) -> None:
        """Make one step of the history, in its turn. It ends the gesture, if one is under way.

        `change` is given the document of that time, on the worker if it touches `work` many values.
        """

        def make(before: Document) -> tuple[Document, Step | None]:
            after = change(before).followed(before)
            if (
                not after.model_columns <= after.table.by_id.keys()
            ):  # A view that lags may offer an old column.
                raise _gone()
            return after, None if after is before else _way_back(label, before, after)

        def take(made: tuple[Document, Step | None]) -> None:
            document, way_back = made
            if way_back:
                self.history.record(way_back)
            if way_back or self._before_gesture:
                added = np.arange(self.settled_document.table.size, document.table.size)
                same_data = document.source.identity is self.document.source.identity
                self._before_gesture = None
                self._move_to(document, np.append(touched, added) if same_data else NO_SLOTS, on_canvas)
            then()

        seen = seen or self.state
        if not self._turns.in_turn:
            self.finish_input()
        self._add(
            lambda: self._compute(label, self.settled_document.work_to_follow(work), make, take, refused),
            seen,
        )

    def preview(self, change: Change, touched: Ints) -> None:
        """Show a moment of a gesture on the canvas, which `edit` or `cancel` will end."""
        if not self._turns.busy:
            between_frames.clear()
            self._frame_end.start()
            self._before_gesture = before = self.settled_document
            self._move_to(change(before).followed(before, in_gesture=True), touched, on_canvas=True)

    def cancel(self) -> None:
        if (before := self._before_gesture) is not None:
            self._before_gesture = None
            self._move_to(before, self.state.touched, on_canvas=True)

    def undo(self) -> None:
        """Within a gesture, this only cancels the gesture."""
        if self._before_gesture is None:
            self.after_edits(partial(self._travel, tr("Undo"), forward=False))
        else:
            self.finish_input()
            self.cancel()

    def redo(self) -> None:
        self.after_edits(partial(self._travel, tr("Redo"), forward=True))

    def select(self, selection: Selection) -> None:
        if selection or self.state.selection:
            self._update(selection=selection)

    def show(self, **changes: Any) -> None:
        """Change fields of the `View`. Styling is work, which must not be lost without a question."""
        if (view := replace(old := self.state.view, **changes)) != old:
            if (view.axes, view.figure) != (old.axes, old.figure):
                self.saved_revision = None
            self._update(view=view)

    def resume(self) -> None:
        """Take up the figures that were left out of date when their work was stopped."""
        if self.state.stopped:
            self._update(stopped=False)
            for worker in self._figure_workers:
                worker.resume()

    def _add(self, task: Task, seen: State | None) -> None:
        def run() -> None:
            if seen and not self.state.still_has(seen):
                raise _gone()
            task()

        self._turns.add(run)

    def _compute(
        self,
        title: str,
        work: int,
        make: Callable[[Document], T],
        take: Callable[[T], None],
        refused: Refused | None = None,
    ) -> None:
        before = self.settled_document
        if work > self.budget.rows:
            self.work_in_turn(title, partial(make, before), take, refused)
            return
        try:
            made = make(before)
        except InputError as error:
            self._report(refused, error)
        else:
            take(made)

    def _travel(self, title: str, *, forward: bool) -> None:
        if (step := self.history.next_step(forward=forward)) is None:
            return

        def follow(present: Document) -> tuple[Document, Step]:
            document = step.followed_from(present)
            return document, _way_back(step.label, present, document)

        def take(made: tuple[Document, Step]) -> None:
            self.history.record_travel(made[1], forward=forward)
            self._move_to(made[0], NO_SLOTS, on_canvas=False)

        self._compute(title, step.delta.work, follow, take)

    def _move_to(self, document: Document, touched: Ints, on_canvas: bool) -> None:
        old, new = self.state.table, document.table
        same_rows = old.size == new.size and (old.flags is new.flags or old.order.count == new.order.count)
        other_data = document.source.identity is not self.document.source.identity
        view = self.state.view
        if view.axes and not other_data and (axes := following_names(view.axes, old, new)) != view.axes:
            view = replace(view, axes=axes)
        self._refitter.solve(
            replace(
                self.state,
                document=document,
                view=view,
                selection=self.state.selection if same_rows and not other_data else NOTHING,
                before_gesture=self._before_gesture.table if self._before_gesture else None,
                touched=touched,
                on_canvas=on_canvas,
                scene=self.state.scene + other_data,
                edits_waiting=self._turns.busy,
            )
        )
        self.resume()

    def _report(self, refused: Refused | None, error: BaseException) -> None:
        if isinstance(error, Cancelled):
            self.announced.emit(tr("It was cancelled, and nothing was changed."))
        elif isinstance(error, InputError) and refused:
            refused(error)
        elif isinstance(error, InputError):
            self.refused.emit(str(error))

    def _stop(self, error: BaseException) -> None:
        self._update(stopped=True)
        self.stopped.emit(error)

    def _tell_of_waiting(self) -> None:
        if self.state.edits_waiting != self._turns.busy:
            self._update(edits_waiting=self._turns.busy)

    def _update(self, **changes: Any) -> None:
        self._refitter.publish(replace(self.state, **changes))


def _gone() -> InputError:
    return InputError(tr("The last action was not done, as the data that it was meant for is gone."))


def _way_back(label: str, before: Document, after: Document) -> Step:
    """This also has the table work out what the window will ask of it first."""
    _ = after.table.order, after.table.changes
    return Step.back_to(label, before, after)
