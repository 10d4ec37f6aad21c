"""The panel at the right: the model above, and what it gives below."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QScrollArea, QWidget

from gui.kit.widgets import STRETCH, Choice, column, link, row
from model.workspace.session import Session
from model.workspace.state import State

from .options import Options
from .predictors import Predictors
from .results import Results


class Sidebar(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Model and results")
        self.predictors, self.options, self.results = Predictors(session), Options(session), Results(session)
        self.axis = Choice("Predictor on the x axis", lambda column_id: session.show(axis=column_id))
        self.group = Choice(
            "Category with a line for each level", lambda column_id: session.show(group=column_id)
        )
        self._shown_as = QFormLayout()
        self._shown_as.addRow("On the x axis", self.axis)
        self._shown_as.addRow("A line for each", self.group)
        self.more = link("", name="More options")
        self.more.setCheckable(True)
        self.more.toggled.connect(self._unfold)
        content = QWidget()
        parts = (
            self.predictors,
            self._shown_as,
            row(self.more, STRETCH),
            self.options,
            self.results,
            STRETCH,
        )
        content.setLayout(column(*parts, margin=(12, 9), spacing=5))
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusProxy(self.predictors.response)
        self.setMinimumWidth(270)
        self._model: object = None
        self._unfold(False)
        session.changed.connect(self._follow)
        self._follow(session.state)

    def _unfold(self, unfolded: bool) -> None:
        self.more.setText("▾ More options" if unfolded else "▸ More options")
        self.options.setVisible(unfolded)

    def _follow(self, state: State) -> None:
        self.results.refresh(state)
        if state.before_gesture is not None:
            return
        model = (
            state.document.spec,
            state.document.source.guessed,
            state.axis,
            state.group,
            state.table.headings,
            state.edits_waiting,
        )
        if model != self._model:
            self._model = model
            self.predictors.refresh(state)
            self._offer_axes(state)

    def _offer_axes(self, state: State) -> None:
        formula = state.formula
        predictors = formula.predictor_columns if formula else ()
        categories = [i for i in formula.category_columns if i != state.axis] if formula else []
        for choice, columns, chosen in (
            (self.axis, predictors, state.axis),
            (self.group, categories, state.group),
        ):
            choice.offer([(state.table[i].name, i) for i in columns], chosen)
            self._shown_as.setRowVisible(choice, len(columns) > 1)
