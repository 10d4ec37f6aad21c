"""This shows the calculation, typeset."""

from html import escape

from PySide6.QtWidgets import QFrame, QTextBrowser

from gui.kit import clipboard, theme
from gui.kit.live import Live
from gui.kit.widgets import column, label, link, row
from model.base.errors import InputError
from model.base.messages import tr
from model.files.writing.working import as_text, in_one_line, working
from model.workspace.session import Session
from model.workspace.state import State

_STYLE = """
body {{ font-size: {size}pt }}
h3 {{ color: {accent}; margin-top: 16px; margin-bottom: 4px; font-size: {size}pt }}
p {{ margin-top: 4px; margin-bottom: 4px }}
.math {{ font-family: serif; font-size: {large}pt; margin-left: 18px; margin-top: 5px; margin-bottom: 5px }}
table.math td {{ padding-left: 3px; padding-right: 3px; white-space: nowrap }}
table.math {{ border-collapse: collapse }} td.over {{ border-bottom: 1px solid {text} }}
table.figures {{ border-collapse: collapse; margin-left: 18px; margin-top: 6px }}
table.figures td, th {{ border-bottom: 1px solid {border}; padding-left: 10px; white-space: nowrap }}
"""


class WorkingView(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setProperty("role", "page")
        self.text = QTextBrowser()
        self.text.setAccessibleName(tr("The working"))
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self._html = ""
        heading = row(
            label(tr("From the loss to the line, with this data's numbers."), "muted", wrap=True),
            link(tr("Copy"), self.copy, tr("Copy the working")),
        )
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.text, margin=(10, 6)))

    def copy(self) -> None:
        def content(state: State) -> clipboard.RichText:
            html = working(state.shown())
            return clipboard.RichText(as_text(html), f'<meta charset="utf-8">{in_one_line(html)}')

        clipboard.copy(self.session, content, tr("Copied the working."))

    def refresh(self, state: State) -> None:
        try:
            body = working(state.shown())
        except InputError as error:
            body = f"<p>{escape(str(error))}</p>"
        size = self.font().pointSizeF() * 1.1
        style = _STYLE.format(size=size, large=size * 1.2, **vars(theme.current()))
        html = f"<style>{style}</style><body>{body}</body>"
        self.text.setEnabled(state.rows_are_current)
        if html != self._html:
            self._html, place = html, self.text.verticalScrollBar().value()
            self.text.setHtml(html)
            self.text.verticalScrollBar().setValue(place)
