"""Putting results on the clipboard so that they paste as a table in Word and as numbers in Excel."""

from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtGui import QGuiApplication

from model.files.writing import sheets
from model.reports.sheet import Sheet


def decimal_mark() -> str:
    """The one that this user's spreadsheet expects."""
    return "," if QLocale.system().decimalPoint() == "," else "."


def copy_sheet(sheet: Sheet) -> None:
    data = QMimeData()
    data.setText(sheets.delimited(sheet, "\t", decimal_mark()))
    data.setHtml(sheets.clipboard_html(sheet, decimal_mark()))
    QGuiApplication.clipboard().setMimeData(data)


def copy_text(text: str) -> None:
    QGuiApplication.clipboard().setText(text)


def text() -> str:
    return QGuiApplication.clipboard().text()
