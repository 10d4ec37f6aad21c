"""These are small controls, each made with an accessible name and with user text shown as plain text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QCursor, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
Part = QWidget | QLayout | None


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    if wrap:
        widget.setMinimumWidth(60)
    return widget


def say(widget: QLabel, text: str) -> None:
    """Set a label's text, and hide it while it has nothing to say."""
    widget.setText(text)
    if widget.isHidden() == bool(text):
        widget.setVisible(bool(text))


def tooltip(text: str) -> str:
    """Qt would guess whether a tooltip is HTML, so it is told."""
    return f"<qt>{escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """Escape a text for a menu or a button, where & marks a shortcut."""
    return text.replace("&", "&&")


def link(text: str, act: Callable[[], object] | None = None, name: str = "") -> QToolButton:
    button = QToolButton()
    button.setText(literal(text))
    button.setProperty("role", "link")
    button.setAccessibleName(name or text)
    button.setToolTip(name)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    if act:
        button.clicked.connect(lambda: act())
    return button


def menu(parent: QWidget, title: str = "") -> QMenu:
    made = QMenu(title, parent)
    made.setAccessibleName(title.replace("&", ""))
    made.menuAction().setMenuRole(QAction.MenuRole.NoRole)
    # The click that closes it must not go on to add a point.
    made.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
    return made


def filled_on_demand(made: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    def refill() -> None:
        made.clear()
        for submenu in made.findChildren(QMenu):
            submenu.deleteLater()
        fill(made)

    made.aboutToShow.connect(refill)
    return made


def menu_button(text: str, name: str, fill: Callable[[QMenu], None]) -> QToolButton:
    button = link(text, name=name)
    button.setMenu(offer := filled_on_demand(menu(button, name), fill))
    pops_up(button, offer)
    return button


def pops_up(button: QToolButton, offer: QMenu) -> None:
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    offer.aboutToHide.connect(lambda: unhighlight(button))


def unhighlight(button: QWidget) -> None:
    """A button is not told that the mouse has left while a popup has it, and would stay highlighted."""
    under_mouse = button.rect().contains(button.mapFromGlobal(QCursor.pos()))
    button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, under_mouse)
    button.update()


def item(parent: QMenu, text: str, act: Callable[[], object], *, checked: bool | None = None) -> QAction:
    action = parent.addAction(literal(text))
    action.setMenuRole(QAction.MenuRole.NoRole)  # On macOS, Qt would take a file called exit.csv for Quit.
    action.triggered.connect(lambda: act())
    if checked is not None:
        action.setCheckable(True)
        action.setChecked(checked)
    return action


def _filled(
    layout: QBoxLayout, parts: Sequence[Part], margin: int | tuple[int, int], spacing: int
) -> QBoxLayout:
    across, down = (margin, margin) if isinstance(margin, int) else margin
    layout.setContentsMargins(across, down, across, down)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margin: int | tuple[int, int] = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int | tuple[int, int] = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def form(*lines: QWidget | tuple[str, QWidget | QLayout]) -> QFormLayout:
    """A line is a title with its field, or a widget that takes the whole width."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(4)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for line in lines:
        if isinstance(line, QWidget):
            layout.addRow(line)
        else:
            layout.addRow(label(line[0], "muted"), line[1])
    return layout


def scrolling(content: QWidget, name: str) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(content)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setAccessibleName(name)
    return area


def put_in_tab_order(before: QWidget, part: QWidget) -> None:
    """Qt puts widgets that are made later at the very end of the window's order."""
    for widget in [part, *part.findChildren(QWidget)]:
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if takes_tab and widget.window() is before.window():
            QWidget.setTabOrder(before, widget)
            before = widget


class Choice(QComboBox):
    """This tells only of what the user picks, never of being brought up to date."""

    def __init__(self, name: str, picked: Callable[[Any], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: Sequence[tuple[str, Any]] = ()
        self.currentIndexChanged.connect(lambda index: index >= 0 and picked(self._options[index][1]))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def offer(self, options: Sequence[tuple[str, Any]], value: Any) -> None:
        self.blockSignals(True)
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([text for text, _ in options])
        self.setCurrentIndex(next((i for i, (_, known) in enumerate(options) if known == value), -1))
        self.blockSignals(False)

    def showPopup(self) -> None:
        self.view().window().setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it must not change the model.


class Count(QDoubleSpinBox):
    """This is a whole number. Qt's own box for those overflows at 2³¹, which a seed may pass."""

    def __init__(
        self, name: str, low: int, high: int, picked: Callable[[int], object], suffix: str = ""
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setDecimals(0)
        self.setRange(low, high)
        self.setSuffix(suffix)
        self.setKeyboardTracking(False)
        self.valueChanged.connect(lambda value: picked(int(value)))

    def typed(self) -> int:
        """Take in what is being typed, as a click on a link leaves the focus here."""
        with QSignalBlocker(self):
            self.interpretText()
        return int(self.value())

    def offer(self, value: int) -> None:
        if value != self.value():
            self.blockSignals(True)
            self.setMaximum(max(self.maximum(), value))
            self.setValue(value)
            self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
