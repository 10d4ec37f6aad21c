"""This is a sentence across the window, with what can be done about it.

It takes the place of a message box.
"""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QToolButton

from model.base.messages import tr

from .widgets import label, link, row


class Banner(QFrame):
    def __init__(self, role: str, name: str) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setAccessibleName(name)
        self.label = label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers: list[QToolButton] = []
        self._row = row(self.label, link("✕", self.hide, tr("Dismiss")), margin=(10, 3))
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self.hide()

    def tell(self, text: str, offers: Mapping[str, Callable[[], object]] | None = None) -> None:
        for button in self._offers:
            button.hide()
            button.deleteLater()
        self._offers = [link(title, act) for title, act in (offers or {}).items()]
        for button in self._offers:
            self._row.insertWidget(self._row.count() - 1, button)
        self.label.setText(text)
        self.setVisible(bool(text))

    def ask(self, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
        """The banner goes away with the answer."""

        def answer(act: Callable[[], object]) -> None:
            self.hide()
            act()

        self.tell(question, {title: partial(answer, act) for title, act in answers.items()})
