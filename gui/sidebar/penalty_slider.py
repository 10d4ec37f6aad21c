"""This slider moves λ through its whole range. One slide is one step of the history."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider

from model.base.arrays import NO_SLOTS
from model.base.messages import tr
from model.editing.document_edits import with_penalty
from model.methods.penalised.method import PenalisedFit
from model.workspace.session import Session
from model.workspace.state import State

_STEPS_PER_DECADE = 25


class PenaltySlider(QSlider):
    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setPageStep(_STEPS_PER_DECADE // 2)
        self.setAccessibleName(tr("Strength of the penalty"))
        self._session = session
        self.valueChanged.connect(self._take)
        self.sliderReleased.connect(self._take)

    def _take(self) -> None:
        change = partial(with_penalty, penalty=10 ** (self.value() / _STEPS_PER_DECADE))
        if self.isSliderDown():
            self._session.preview(change, NO_SLOTS)
        else:
            self._session.edit(tr("Change λ"), change)

    def refresh(self, state: State) -> None:
        fit = state.fit and state.fit.example
        if isinstance(fit, PenalisedFit) and state.fit_is_current and not self.isSliderDown():
            ends = (fit.tuning.penalties[[-1, 0]] * fit.penalty_unit).tolist()
            low, high, place = (
                _STEPS_PER_DECADE * math.log10(penalty) for penalty in (*ends, fit.penalty or ends[0])
            )
            self.blockSignals(True)
            self.setRange(math.floor(low), math.ceil(high))
            self.setValue(round(place))
            self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it must not change the model.
