"""These controls each set one field of a figure, and stand on the tabs of its dialog."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtGui import QColor, QFontDatabase, QPixmap
from PySide6.QtWidgets import QCheckBox, QColorDialog, QPushButton, QWidget

from gui.kit.theme import for_figure
from gui.kit.widgets import Choice, Count
from model.base.messages import tr
from model.charts.figure import Figure
from model.workspace import looks

Line = QWidget | tuple[str, QWidget]


class StyleControls:
    def __init__(self, figure: Figure, change: Callable[[str, Any], None], *, is_curve: bool) -> None:
        self._figure, self._change = figure, change
        self.switches: dict[str, QCheckBox] = {}
        self.choices: dict[str, Choice] = {}
        self.counts: dict[str, Count] = {}
        self.colours: dict[str, QPushButton] = {}
        places = {place: title for place, title in looks.PLACES.items() if place != "none"}
        errors = tr("Parameters ± standard error") if is_curve else tr("Slope ± standard error")
        self.content: list[Line] = [
            self._switch("equation", tr("Equation")),
            self._switch("slope_error", errors),
            self._switch("r_squared", "R²"),
            self._switch("confidence_band", tr("Confidence band")),
            self._switch("prediction_band", tr("Prediction band")),
            self._switch("residual_marks", tr("Residual marks")),
            self._switch("residual_strip", tr("Residuals in a strip below")),
            self._choice("equation_place", tr("Equation"), places),
            self._choice("legend", tr("Legend"), looks.PLACES),
        ]
        fonts = {"": tr("Arial, or its like")} | {
            name: name for name in (*QFontDatabase.families(), figure.font) if name
        }
        sizes = {None: tr("To suit the width")} | {
            size: tr("{size} pt", size=size) for size in sorted({*range(6, 13), 14, 18, 24, figure.points})
        }
        self.style: list[Line] = [
            self._count("width", tr("Width"), (40, 999), tr(" mm")),
            self._count("height", tr("Height"), (40, 999), tr(" mm")),
            self._count("dpi", tr("Resolution"), (72, 1200), tr(" dpi")),
            self._choice("font", tr("Font"), fonts),
            self._choice("text_size", tr("Text size"), sizes),
            self._choice("palette", tr("Colours"), looks.PALETTES),
            self._colour("point_colour", tr("Points")),
            self._colour("line_colour", tr("Line colour")),
            self._choice("marker", tr("Marker"), looks.SYMBOLS),
            self._count("marker_size", tr("Marker size"), looks.PERCENTS, " %"),
            self._count("line_width", tr("Line width"), looks.PERCENTS, " %"),
            self._switch("open_markers", tr("Open markers")),
            self._switch("grid", tr("Grid")),
        ]

    def _switch(self, field: str, title: str) -> Line:
        box = self.switches[field] = QCheckBox(title)
        box.setChecked(getattr(self._figure, field))
        box.setAccessibleName(title)
        box.toggled.connect(partial(self._change, field))
        return box

    def _choice(self, field: str, title: str, options: Mapping[Any, str]) -> Line:
        choice = self.choices[field] = Choice(title, partial(self._change, field))
        choice.offer([(text, value) for value, text in options.items()], getattr(self._figure, field))
        return title, choice

    def _count(self, field: str, title: str, ends: tuple[int, int], unit: str) -> Line:
        count = self.counts[field] = Count(title, *ends, partial(self._change, field), unit)
        count.setSingleStep(5)
        count.offer(round(getattr(self._figure, field)))
        return title, count

    def _colour(self, field: str, title: str) -> Line:
        def ask() -> None:
            if (colour := QColorDialog.getColor(QColor(button.text()), button, title)).isValid():
                self._change(field, colour.name())

        button = self.colours[field] = QPushButton(autoDefault=False)
        button.setAccessibleName(title)
        button.clicked.connect(ask)
        return title, button

    def show_colours(self, figure: Figure) -> None:
        theme = for_figure(figure)
        for button, colour in zip(self.colours.values(), (theme.series[0], theme.line), strict=True):
            (swatch := QPixmap(14, 14)).fill(colour)
            button.setIcon(swatch)
            button.setText(colour)
