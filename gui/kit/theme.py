"""Every colour and size is set here. Series use Okabe and Ito's palette, and differ in symbol as well."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from model.base.messages import tr
from model.base.resources import RESOURCES
from model.charts.shapes import Colour, Ink
from model.workspace.looks import SYMBOLS, FigureStyle

from . import text_size

CHOICES = {"System": tr("System"), "Light": tr("Light"), "Dark": tr("Dark")}
DATA_ROW_PADDING, RESULT_ROW_PADDING = 9, 5
GRAB_RADIUS = 9
DIMMED = 0.45


@dataclass(frozen=True)
class Theme:
    canvas: str
    window: str
    border: str
    grid: str
    text: str
    muted: str
    faint: str
    accent: str
    selected: str
    line: str
    own: str
    edited: str
    edited_fill: str
    error: str
    error_fill: str
    series: tuple[str, ...]
    mark_scale: float = 1
    line_scale: float = 1
    first_symbol: int = 0
    open_markers: bool = False
    is_monochrome: bool = False
    """The series then differ by their dashes, and by every other marker being open."""

    def colour(self, colour: Colour, opacity: float = 1) -> QColor:
        inks = {
            Ink.LINE: self.line,
            Ink.RESIDUAL: self.muted,
            Ink.GUIDE: self.muted,
            Ink.TEXT: self.text,
            Ink.OWN: self.own,
            Ink.FAINT: self.faint,
        }
        result = QColor(inks[colour] if isinstance(colour, Ink) else self.series[colour])
        result.setAlphaF(opacity)
        return result


LIGHT = Theme(
    canvas="#ffffff", window="#f4f5f7", border="#d5d9e0", grid="#eceef2", text="#1c2330",
    muted="#5f6a7d", faint="#b0b7c3", accent="#0b6bb0", selected="#d7e9f9", line="#d55e00",
    own="#00865f", edited="#a5348a", edited_fill="#fae6f4", error="#a8261b", error_fill="#fde9e6",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7a6a00", "#444444"),
)  # fmt: skip
DARK = Theme(
    canvas="#171a20", window="#21252d", border="#3a414d", grid="#262b34", text="#e4e8ef",
    muted="#9ca7b8", faint="#5a6474", accent="#62b4f0", selected="#23425e", line="#ff9147",
    own="#3fd0a0", edited="#f09ad8", edited_fill="#43263d", error="#ffa198", error_fill="#4a2422",
    series=("#56b4e9", "#e6b422", "#2fc295", "#dd8fbb", "#4f86f0", "#f07a3a", "#f0e442", "#cccccc"),
)  # fmt: skip


_MUTED = ("#332288", "#cc6677", "#117733", "#c9b458", "#44aa99", "#aa4499", "#88ccee", "#882255")
"""These follow Paul Tol's muted scheme."""
_ON_PAPER = replace(LIGHT, text="#000000", muted="#404040", faint="#a0a0a0", grid="#e6e6e6")


def for_figure(style: FigureStyle) -> Theme:
    theme = _ON_PAPER
    if style.palette == "muted":
        theme = replace(theme, series=_MUTED, line=_MUTED[1], own=_MUTED[2])
    elif style.palette == "black-and-white":
        black = theme.text
        theme = replace(theme, series=(black,) * len(theme.series), line=black, own="#707070", edited=black)
    return replace(
        theme,
        series=(style.point_colour or theme.series[0], *theme.series[1:]),
        line=style.line_colour or theme.line,
        mark_scale=0.0072 * style.marker_size,
        line_scale=0.0075 * style.line_width,
        first_symbol=[*SYMBOLS].index(style.marker),
        open_markers=style.open_markers,
        is_monochrome=style.palette == "black-and-white",
    )


def current() -> Theme:
    return _enlarged(QGuiApplication.palette().base().color().lightness() < 128, text_size.scale())


@cache
def _enlarged(is_dark: bool, scale: float) -> Theme:
    theme = DARK if is_dark else LIGHT
    return theme if scale == 1 else replace(theme, mark_scale=scale, line_scale=scale)


def chosen() -> str:
    return str(QSettings().value("theme", "System"))


def apply(choice: str | None = None) -> None:
    if choice:
        QSettings().setValue("theme", choice)
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if chosen() == "Dark" or (chosen() == "System" and system_is_dark) else LIGHT
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if app.styleSheet() != (sheet := _STYLE.format_map(vars(theme))):
        if not app.styleSheet():
            app.setStyle("Fusion")
        app.setPalette(_palette(theme))
        app.setStyleSheet(sheet)


@contextmanager
def held_back() -> Iterator[None]:
    """Build many widgets within this, or else the style sheet is applied anew at each change of parent."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = app.styleSheet()
    app.setStyleSheet("")
    yield
    app.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    palette, role = QPalette(QColor(theme.window), QColor(theme.window)), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    colours = dict.fromkeys(texts, theme.text) | {
        role.Base: theme.canvas,
        role.AlternateBase: theme.window,
        role.ToolTipBase: theme.canvas,
        role.Highlight: theme.accent,
        role.HighlightedText: theme.canvas,
        role.Accent: theme.accent,
        role.Link: theme.accent,
        role.PlaceholderText: theme.muted,
    }
    for name, colour in colours.items():
        palette.setColor(name, QColor(colour))
    for name in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, name, QColor(theme.faint))
    return palette


def icon(name: str) -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_bytes()
    pixmap = QPixmap(*(256, 256) if name == "slopewise" else (36, 36))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.replace(b"currentColor", current().muted.encode())).render(painter)
    return QIcon(pixmap)


_STYLE = """
QToolBar {{ border: 0; border-bottom: 1px solid {border}; background: {window}; padding: 3px 6px }}
QToolBar::separator {{ background: {border}; width: 1px; margin: 5px 6px }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 6px; background: transparent }}
QToolButton:hover {{ background: {border} }}
QToolButton:focus {{ border-color: {accent} }}
QToolButton:checked {{ background: {selected} }}
QToolButton::menu-indicator {{ image: none; width: 0 }}
QToolButton[role="link"] {{ color: {accent}; padding: 2px 4px }}
QToolButton[role="link"]:disabled {{ color: {faint} }}
QToolButton[role="link"]:checked:!hover {{ background: transparent }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0 }}
QLineEdit {{ border: 1px solid {faint}; border-radius: 3px; padding: 2px; background: {canvas} }}
QLineEdit:focus {{ border-color: {accent} }}
QAbstractSpinBox QLineEdit {{ border: 0; padding: 0 }}
QCheckBox::indicator:unchecked {{ border: 1px solid {muted}; border-radius: 2px; width: 12px; height: 12px }}
QCheckBox::indicator:unchecked:focus {{ border-color: {accent} }}
QAbstractScrollArea::corner {{ background: {window}; border: 0 }}
QSplitter::handle {{ background: {border} }}
QTabWidget::pane {{ border: 0; border-top: 1px solid {border} }}
QTabBar::tab {{ padding: 6px 12px; border: 0; border-bottom: 2px solid transparent; color: {muted} }}
QTabBar::tab:selected {{ color: {text}; border-color: {accent} }}
QTabBar::tab:hover {{ color: {text} }}
QTabBar::tab:focus {{ background: {selected} }}
QHeaderView {{ background: {window} }}
QHeaderView::section {{ background: {window}; color: {muted}; border: 0; padding: 3px 3px }}
QHeaderView::section:horizontal {{ border-bottom: 1px solid {border}; border-right: 1px solid {grid} }}
QTableCornerButton::section {{ background: {window}; border: 0; border-bottom: 1px solid {border} }}
QScrollBar {{ background: transparent; border: 0 }}
QScrollBar:vertical {{ width: 11px }}
QScrollBar:horizontal {{ height: 11px }}
QScrollBar::handle {{ background: {faint}; border-radius: 3px; margin: 2px }}
QScrollBar::handle:vertical {{ min-height: 28px }}
QScrollBar::handle:horizontal {{ min-width: 28px }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0 }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent }}
QStatusBar {{ border-top: 1px solid {border} }}
QStatusBar::item {{ border: 0 }}
QLabel[role="muted"] {{ color: {muted} }}
QLabel[role="heading"] {{ color: {muted}; font-weight: 600 }}
QLabel[role="result"] {{ font-weight: 600 }}
QLabel[role="error"] {{ color: {error}; background: {error_fill}; padding: 4px 7px; border-radius: 4px }}
QFrame[role="notice"] {{ background: {selected} }}
QFrame[role="bar"] {{ border-bottom: 1px solid {border} }}
QFrame[role="error"] {{ background: {error_fill} }}
QFrame[role="card"] {{ background: {canvas}; border: 1px solid {border}; border-radius: 7px }}
QFrame[role="chip"] {{ background: {selected}; border-radius: 5px }}
QFrame[role="chip"] QToolButton {{ color: {text}; padding: 1px 0 }}
QFrame[role="page"] {{ background: {canvas} }}
"""
