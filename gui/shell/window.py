"""This puts the parts together, and nothing else."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QContextMenuEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from gui.commands.axes import AxisCommands
from gui.commands.cells import CellCommands
from gui.commands.columns import ColumnCommands
from gui.commands.context import Context
from gui.commands.exporting import Exporting
from gui.commands.help import add_help
from gui.commands.language import LanguageChoice
from gui.commands.opening import Opening
from gui.commands.preparing import Preparing
from gui.commands.reading import Reader
from gui.commands.replacing import Replacing
from gui.commands.rows import RowCommands
from gui.commands.saving import Saving
from gui.commands.viewing import Viewing
from gui.kit import text_size, theme
from gui.kit.banner import Banner
from gui.kit.live import LazyTabs, Page
from gui.kit.widgets import column
from gui.pages.fit import FitPage
from gui.plots.plot import Plot
from gui.sidebar.sidebar import Sidebar
from gui.table.data_view import DataView
from model.base.errors import Cancelled
from model.base.messages import tr
from model.files.samples import open_sample
from model.workspace.session import Session
from model.workspace.state import State

from . import contents
from .measurements import MeasurementGuard
from .menus import Menus
from .other_data import OtherDataOffers
from .presentation import Presentation
from .recovery import Recovery
from .source_notice import SourceNotice
from .status import Status
from .unfinished import finish_input


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(open_sample(), self)
        session.finish_input = partial(finish_input, self)
        self.errors, self.notice = Banner("error", tr("Error")), Banner("notice", tr("About this data"))
        self.recovered = Banner("notice", tr("Recovered work"))
        self.changed_measurements = Banner("notice", tr("Changed measurements"))
        self.other_data = Banner("notice", tr("Other data"))
        self.stopped = Banner("notice", tr("Stopped work"))
        self.restart = Banner("notice", tr("Language"))
        session.refused.connect(self.errors.tell)
        session.asked.connect(self.errors.ask)
        session.stopped.connect(self._offer_to_resume)
        self.context = context = Context(self, session, self.errors)

        self.table, self.sidebar = DataView(session), Sidebar(session)
        self.saving = Saving(context, lambda: self.fit_page.view_to_save())
        self._reader = Reader(context)
        self.replacing = Replacing(context, self._reader)
        self.opening = Opening(context, self.saving, self._reader, self.table.focus_first_cell)
        panels, other_tabs = (
            contents.panels(context, self.replacing.pick_side_table),
            contents.other_tabs(context),
        )
        self.fit_page: FitPage = FitPage(session, panels)
        self.tabs = LazyTabs(tr("Views"), {"fit": Page(tr("Fit"), lambda: self.fit_page), **other_tabs})
        self.tabs.opened.connect(lambda key: session.show(tab=key))

        self.exporting, self.preparing = Exporting(context), Preparing(context, self.table)
        self._editing = (
            RowCommands(context, self.table),
            ColumnCommands(context, self.table),
            CellCommands(context, self.table, self.opening.paste_table),
        )
        stops: list[QWidget] = [self.table, self.tabs, self.fit_page.plot, self.fit_page.drawer, self.sidebar]
        viewing = Viewing(context, self.tabs.listed, self.fit_page.drawer.listed, stops)
        add_help(context)
        self._source_notice = SourceNotice(context, self.notice, self.opening.turn)
        OtherDataOffers(context, self.other_data)
        MeasurementGuard(context, self.changed_measurements)
        context.action("quit", tr("&Quit"), self.close, "Ctrl+Q")
        self.presentation = Presentation(context, self, [self.table, self.sidebar])
        self.presentation.action.triggered.connect(self.notice.hide)
        self._axes = AxisCommands(context)
        self.languages = LanguageChoice(self.saving, self.restart, self._close_for_good)
        self.menus = Menus(self, context, self.opening, self.preparing, viewing, self.languages)
        self.status = Status(context)
        self.recovery = Recovery(context, self.saving, self.recovered)
        self._may_close = False

        self._lay_out()
        session.pointed.connect(self.status.position.setText)
        session.changed.connect(self._follow)
        self._follow(session.state)
        self.recovery.offer_orphan()

    def _lay_out(self) -> None:
        splitter = self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        splitter.setAccessibleName(tr("Table, plots and model"))
        for part in (self.table, self.tabs, self.sidebar):
            splitter.addWidget(part)
        splitter.setStretchFactor(1, 1)
        self._share_width()
        centre = QWidget()
        notices = (self.stopped, self.recovered, self.other_data, self.notice, self.changed_measurements)
        banners = (
            self.presentation,
            self.errors,
            self.restart,
            *notices,
            self.preparing.find_bar,
            self.preparing.formula_bar,
        )
        centre.setLayout(layout := column(*banners, splitter, spacing=0))
        layout.setStretch(len(banners), 1)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.setWindowIcon(theme.icon("slopewise"))
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 720)).expandedTo(QSize(1100, 640)))
        self.fit_page.plot.setFocus()

    def _share_width(self) -> None:
        scale = self._text_scale = text_size.scale()
        self.sidebar.setMinimumWidth(round(290 * scale**0.8))
        table, sidebar = round(318 * scale**0.3), round(336 * scale**0.9)
        self._splitter.setSizes([table, max(self._splitter.width(), 1280) - table - sidebar, sidebar])

    def _offer_to_resume(self, error: BaseException) -> None:
        sentence = tr("The work was stopped, so some figures are missing or out of date.")
        if not isinstance(error, Cancelled):
            sentence = tr("Some figures could not be worked out: {reason}", reason=error)
        self.stopped.tell(sentence, {tr("Try again"): self.session.resume})

    def _follow(self, state: State) -> None:
        if not state.stopped:
            self.stopped.hide()
        if state.before_gesture is None:
            self.tabs.open(state.view.tab)
            self.setWindowTitle(f"{self.saving.name.replace('[*]', '[*][*]')}[*] – Slopewise")
            self.setWindowModified(self.session.unsaved)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        target = (
            self.focusWidget()
            if event.reason() == QContextMenuEvent.Reason.Keyboard
            else self.childAt(event.pos())
        )
        while target is not None and target is not self.table and not isinstance(target, Plot):
            target = target.parentWidget()
        if target is not None:
            (self.menus.on_table if target is self.table else self.menus.on_plot).popup(event.globalPos())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if files := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.opening.open(Path(files[0]))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "menus"):
            self.menus.dress()
        if vars(self).get("_text_scale", text_size.scale()) != text_size.scale():
            self._share_width()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self._reader.stop()
            self.saving.once_safe(self._close_for_good, closing=True)
        event.setAccepted(self._may_close)

    def _close_for_good(self) -> None:
        self._may_close = True
        self.recovery.close()
        self.session.close()
        QTimer.singleShot(0, self, self.close)
