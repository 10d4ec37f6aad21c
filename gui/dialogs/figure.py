"""This dialog chooses how a plot leaves as a figure, and shows a preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QLabel, QLineEdit, QWidget

from gui.export.drawing import Drawing
from gui.kit.widgets import Choice, Count, column, label, row
from model.base.errors import InputError
from model.base.messages import tr
from model.charts.catalogue import chart_named, charts_of
from model.charts.figure import CAPTIONED, Figure
from model.workspace.state import State
from model.workspace.worker import Worker

from .base import Dialog

_PREVIEW = (560, 420)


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
        self.switches: dict[str, QCheckBox] = {}
        form = QFormLayout()
        form.addRow(tr("Plot"), self.plot)
        for (field, edit), title in zip(
            self.texts.items(), (tr("Title"), tr("x label"), tr("y label")), strict=True
        ):
            edit.setAccessibleName(title)
            edit.setMinimumWidth(200)
            edit.textEdited.connect(partial(self._set, field))
            form.addRow(title, edit)
        for field, title, low, high, unit in (
            ("width", tr("Width"), 50, 600, tr(" mm")),
            ("height", tr("Height"), 40, 600, tr(" mm")),
            ("dpi", tr("Resolution"), 72, 1200, tr(" dpi")),
        ):
            form.addRow(title, count := Count(title, low, high, partial(self._set, field), unit))
            count.offer(round(getattr(figure, field)))
        for field, title in (
            ("equation", tr("Equation")),
            (
                "slope_error",
                tr("Parameters ± standard error")
                if state.document.spec.curve
                else tr("Slope ± standard error"),
            ),
            ("r_squared", "R²"),
            ("residual_marks", tr("Residual marks")),
            ("confidence_band", tr("Confidence band")),
            ("prediction_band", tr("Prediction band")),
        ):
            form.addRow(box := QCheckBox(title))
            self.switches[field] = box
            box.setAccessibleName(title)
            box.setChecked(getattr(figure, field))
            box.toggled.connect(partial(self._set, field))
        self.copy_button = self.buttons.addButton(tr("Copy"), QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(lambda: copy(self.figure))
        self.copy_button.clicked.connect(self.reject)
        self.accepted.connect(lambda: save(self.figure))
        self.finished.connect(self.worker.close)
        formats = label(tr("Saves as PNG, SVG or PDF, always on white."), "muted")
        self.setLayout(column(row(self.preview, form, spacing=14), row(formats, self.buttons), margin=12))
        self._choose_plot(figure.plot)

    def _choose_plot(self, name: str) -> None:
        if name != self.figure.plot:
            self.figure = replace(self.figure, x_label=None, y_label=None, extent=None)
        for field, box in self.switches.items():
            box.setEnabled(name == "fit" or (name in CAPTIONED and not field.endswith(("band", "marks"))))
        try:
            chart = chart_named(self._state, name)
            self.texts["x_label"].setText(
                chart.x.label if self.figure.x_label is None else self.figure.x_label
            )
            self.texts["y_label"].setText(
                chart.y.label if self.figure.y_label is None else self.figure.y_label
            )
        except InputError:
            pass  # The preview says why.
        self._set("plot", name)

    def _set(self, field: str, value: Any) -> None:
        self.figure = figure = replace(self.figure, **{field: value})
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
