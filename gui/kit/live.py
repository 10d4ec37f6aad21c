"""These are widgets that follow the session, and cost nothing while they are hidden."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from model.base.messages import tr
from model.workspace.session import Session
from model.workspace.state import State
from model.workspace.worker import Worker

from .widgets import column, put_in_tab_order

T = TypeVar("T")


class Live(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.changed.connect(self._follow)

    def refresh(self, state: State) -> None:
        raise NotImplementedError

    def _follow(self, state: State) -> None:
        if self.isVisible() and not self.size().isEmpty():
            self.refresh(state)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh(self.session.state)


class Latest:
    """This runs a job at once if it is small, else on a worker. An overtaken result is dropped."""

    def __init__(self, worker: Worker, budget: Callable[[], int]) -> None:
        self._worker, self._budget = worker, budget
        self._asked = self._answered = 0

    @property
    def waiting(self) -> bool:
        return self._answered < self._asked

    def run(self, work: int, job: Callable[[], T], deliver: Callable[[T], None]) -> None:
        self._asked = number = self._asked + 1

        def answer(result: T) -> None:
            if number > self._answered:
                self._answered = number
                deliver(result)

        if work <= self._budget():
            self._worker.withdraw(self)
            answer(job())
        else:
            self._worker.request(self, job, answer, tr("Working"))


class Page(NamedTuple):
    title: str
    make: Callable[[], QWidget]


class LazyTabs(QTabWidget):
    """A tab's page is made when it is first opened. Pages are known by keys, which projects save."""

    opened = Signal(str)

    def __init__(self, name: str, pages: dict[str, Page]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tabBar().setAccessibleName(name)
        self.listed = pages
        self.pages: dict[str, QWidget] = {}
        for page in pages.values():
            self.addTab(QWidget(), page.title)
        self._make(0)
        self.currentChanged.connect(self._make)

    def open(self, key: str) -> None:
        if key in self.listed:
            self.setCurrentIndex([*self.listed].index(key))

    def _make(self, index: int) -> None:
        key, holder = [*self.listed][index], self.widget(index)
        if key not in self.pages and holder is not None:
            self.pages[key] = page = self.listed[key].make()
            holder.setLayout(column(page))
            put_in_tab_order(self.tabBar(), page)
            if holder.isVisible():
                page.show()
        self.opened.emit(key)
