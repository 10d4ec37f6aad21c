"""This dialog chooses how a plot leaves as a figure, and shows a preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialogButtonBox, QLabel, QLineEdit, QTabWidget, QWidget

from gui.export.defaults import make_default
from gui.export.drawing import Drawing
from gui.kit.widgets import STRETCH, Choice, column, form, label, link, row
from model.base.errors import InputError
from model.base.messages import tr
from model.charts.catalogue import chart_named, charts_of
from model.charts.figure import CAPTIONED, Figure
from model.workspace.looks import look_of
from model.workspace.state import State
from model.workspace.worker import Worker

from .axis import MARKUP_HINT
from .base import Dialog
from .figure_style import StyleControls

_PREVIEW = (600, 440)


class FigureDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        state: State,
        figure: Figure,
        save: Callable[[Figure], None],
        copy: Callable[[Figure], None],
    ) -> None:
        super().__init__(parent, tr("Export figure"), tr("Save…"))
        self._state, self.figure = state, figure
        self.worker = Worker(self)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter, textFormat=Qt.TextFormat.PlainText)
        self.preview.setAccessibleName(tr("Preview"))
        self.preview.setFixedSize(*_PREVIEW)
        self.plot = Choice(tr("Plot"), self._choose_plot)
        titles = {name: title for name, (title, _) in charts_of(state).items()}
        if (kind := figure.plot.partition(":")[0]) in titles:  # The page that is in view stands for its kind.
            titles = {figure.plot if name == kind else name: title for name, title in titles.items()}
        self.plot.offer([(title, name) for name, title in titles.items()], figure.plot)
        self.texts = {field: QLineEdit() for field in ("title", "x_label", "y_label")}
        self.texts["title"].setText(figure.title)
        self.controls = StyleControls(figure, self._set, is_curve=bool(state.document.spec.curve))
        self.switches = self.controls.switches
        titled = [*zip((tr("Title"), tr("x label"), tr("y label")), self.texts.values(), strict=True)]
        for field, (title, edit) in zip(self.texts, titled, strict=True):
            edit.setAccessibleName(title)
            edit.setMinimumWidth(220)
            edit.textEdited.connect(partial(self._set, field))
        content = form((tr("Plot"), self.plot), *titled, label(MARKUP_HINT, "muted"), *self.controls.content)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(tr("Settings of the figure"))
        for title, lines in ((tr("Content"), content), (tr("Style"), form(*self.controls.style))):
            (page := QWidget()).setLayout(column(lines, STRETCH, margin=(0, 8)))
            self.tabs.addTab(page, title)
        self.default = link(tr("Make this the default"), self._make_default)
        self.copy_button = self.buttons.addButton(tr("Copy"), QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(lambda: copy(self.figure))
        self.copy_button.clicked.connect(self.reject)
        self.accepted.connect(lambda: save(self.figure))
        self.finished.connect(self.worker.close)
        self.note = label(tr("Saves as PNG, SVG or PDF, always on white."), "muted")
        bottom = row(self.note, STRETCH, self.default, self.buttons)
        self.setLayout(column(row(self.preview, self.tabs, spacing=14), bottom, margin=12))
        self._choose_plot(figure.plot)

    def _make_default(self) -> None:
        make_default(self.figure.style)
        self.note.setText(tr("New work will start with these settings."))

    def _choose_plot(self, name: str) -> None:
        if name != self.figure.plot:
            self.figure = replace(self.figure, x_label=None, y_label=None, extent=None)
        for field, box in self.switches.items():
            is_caption = field in ("equation", "slope_error", "r_squared")
            box.setEnabled(
                name == "fit" or (name in CAPTIONED if is_caption else field in ("grid", "open_markers"))
            )
        try:
            chart = chart_named(self._state, name)
            for field, axis in (("x_label", chart.x), ("y_label", chart.y)):
                titles = (
                    getattr(self.figure, field),
                    look_of(axis.name, self._state.view.axes).title,
                    axis.name,
                )
                self.texts[field].setText(next(title for title in titles if title is not None))
                self.texts[field].setEnabled(chart.framed and bool(axis.name))
        except InputError:
            pass  # The preview says why.
        self._set("plot", name)

    def _set(self, field: str, value: Any) -> None:
        own_colours: dict[str, Any] = {"point_colour": "", "line_colour": ""} if field == "palette" else {}
        self.figure = figure = replace(self.figure, **{field: value}, **own_colours)
        self.controls.show_colours(figure)
        inches = max(figure.width / _PREVIEW[0], figure.height / _PREVIEW[1]) / 25.4
        small = replace(figure, dpi=self.devicePixelRatioF() / inches)
        self.worker.request(
            "preview",
            lambda: Drawing(small, self._state).image(),
            self._show,
            failed=lambda error: self._show(str(error)),
        )

    def _show(self, result: QImage | str) -> None:
        for button in (self.accept_button, self.copy_button):
            button.setEnabled(isinstance(result, QImage))
        if isinstance(result, str):
            self.preview.setText(result)
        else:
            result.setDevicePixelRatio(self.devicePixelRatioF())
            self.preview.setPixmap(QPixmap.fromImage(result))
