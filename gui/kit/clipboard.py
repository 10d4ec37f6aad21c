"""Results go on the clipboard so that they paste as a table in Word and as numbers in Excel."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from model.base.messages import tr
from model.files.writing import sheets
from model.reports.sheet import Sheet
from model.workspace.session import Session
from model.workspace.state import State


class RichText(NamedTuple):
    text: str
    html: str


Content = Sheet | RichText | QImage | str


def decimal_mark() -> str:
    """Return the mark that this user's spreadsheet expects."""
    return "," if QLocale.system().decimalPoint() == "," else "."


def put(content: Content) -> None:
    if isinstance(content, Sheet):
        mark = decimal_mark()
        content = RichText(sheets.delimited(content, "\t", mark), sheets.clipboard_html(content, mark))
    if isinstance(content, RichText):
        data = QMimeData()
        data.setText(content.text)
        data.setHtml(content.html)
        QGuiApplication.clipboard().setMimeData(data)
    elif isinstance(content, QImage):
        QGuiApplication.clipboard().setImage(content)
    else:
        QGuiApplication.clipboard().setText(content)


def copy(
    session: Session,
    make: Callable[[State], Content],
    announcement: str = "",
    *,
    is_quick: Callable[[State], bool] = lambda state: state.is_complete,
    needs_fit: bool = True,
    seen: State | None = None,
) -> None:
    """Copy what `make` gives once every edit is in, and the fit has caught up with them."""

    def done(content: Content) -> None:
        put(content)
        if announcement:
            session.announced.emit(announcement)

    def in_turn() -> None:
        state = session.state
        if is_quick(state):
            done(make(state))
        else:
            session.work_in_turn(tr("Copying"), lambda: make(state.completed() if needs_fit else state), done)

    session.after_edits(in_turn, seen)


def text() -> str:
    return QGuiApplication.clipboard().text()
