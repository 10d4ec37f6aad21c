"""This shows how well the model predicts rows that it has not seen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from gui.kit.widgets import STRETCH, Choice, Count, column, label, link, row
from model.analyses.scoring import cross_validation_work
from model.base.messages import tr
from model.editing import document_edits
from model.reports.scores import scores_table
from model.reports.sheet import Sheet
from model.workspace.document import Document
from model.workspace.session import Session
from model.workspace.state import State

from .sheet_panel import SheetPanel


class ScorePanel(SheetPanel):
    def __init__(self, session: Session, pick_file: Callable[[], None]) -> None:
        self.share = Count(
            tr("Share to hold out"), 0, 90, lambda percent: self._hold_out("share", percent / 100), "%"
        )
        self.share.setSingleStep(5)
        self.which = Choice(tr("Rows to hold out"), partial(self._hold_out, "last"))
        self.seed = Count(tr("Seed"), 0, 9999, self._set_seed)
        self.folds = Count(
            tr("Folds"),
            2,
            50,
            lambda folds: session.edit(
                tr("Change folds"), lambda d: replace(d, spec=replace(d.spec, folds=folds))
            ),
        )
        self._remove = link(
            tr("Remove it"), lambda: session.edit(tr("Remove test file"), partial(replace, test=None))
        )
        choices = row(
            label(tr("Hold out")),
            self.share,
            self.which,
            label(tr("Seed")),
            self.seed,
            label(tr("Folds")),
            self.folds,
        )
        super().__init__(
            session,
            column(
                choices, row(link(tr("Score on a test file…"), pick_file), self._remove, STRETCH), spacing=2
            ),
        )

    def _set_seed(self, seed: int) -> None:
        self.session.edit(
            tr("Change seed"), partial(document_edits.with_seed, seed=seed), self.session.state.table.size
        )

    def _hold_out(self, field: str, value: Any) -> None:
        def held_out(document: Document) -> Document:
            return document_edits.hold_out(document, replace(document.hold_out, **{field: value}))

        self.session.edit(tr("Hold out rows"), held_out, self.session.state.table.size)

    def refresh(self, state: State) -> None:
        document = state.document
        if not state.edits_waiting:  # Or else the controls are ahead of the document.
            self.share.offer(round(100 * document.hold_out.share))
            self.which.offer([(tr("at random"), False), (tr("the last rows"), True)], document.hold_out.last)
            self.seed.offer(document.spec.seed)
            self.folds.offer(document.spec.folds)
        self._remove.setVisible(document.test is not None)
        super().refresh(state)

    def work(self, state: State) -> int:
        test_rows = state.document.test.table.size if state.document.test else 0
        return cross_validation_work(state.fit) + test_rows if state.fit else 0

    def sheets(self, state: State) -> list[Sheet]:
        return [scores_table(state.required(), state.document)]
