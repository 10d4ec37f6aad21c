"""Every group of commands is given this context."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from gui.kit.banner import Banner
from gui.plots.plot import Plot
from model.base.errors import InputError
from model.base.keys import shortcut
from model.workspace.session import Session

Keys = QKeySequence.StandardKey
# macOS moves these to the application's menu. Given no role, Qt would guess one from the translated text.
_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


@dataclass
class Context:
    window: QWidget
    session: Session
    errors: Banner
    actions: dict[str, QAction] = field(default_factory=dict)

    def action(
        self,
        name: str,
        text: str,
        act: Callable[[], object],
        keys: Keys | str | None = None,
        *,
        checkable: bool = False,
        finishes_input: bool = True,
    ) -> QAction:
        """A command first takes in what is being typed, unless it sees to that itself."""

        def run() -> None:
            if finishes_input and not self.session.finish_input():
                if checkable:
                    action.toggle()
                return
            self.attempt(act)

        action = self.actions[name] = QAction(text, self.window, checkable=checkable)
        action.setObjectName(name)
        action.setMenuRole(_ROLES.get(name, QAction.MenuRole.NoRole))
        if isinstance(keys, str):
            action.setShortcut(QKeySequence(shortcut(keys)))
        elif keys is not None:
            action.setShortcuts(keys)
        action.triggered.connect(run)
        self.window.addAction(action)
        return action

    def attempt(self, act: Callable[[], object]) -> None:
        try:
            act()
        except InputError as error:
            self.errors.tell(str(error))

    def filled(self, offer: QMenu, names: Iterable[str | None]) -> QMenu:
        """Add these actions to a menu. None is a separator."""
        for name in names:
            if name is None:
                offer.addSeparator()
            else:
                offer.addAction(self.actions[name])
        return offer

    def focused(self) -> QWidget | None:
        return self.window.focusWidget() or QApplication.focusWidget()

    def plot_in_view(self) -> Plot | None:
        """Return the one with the focus, or else the first that is showing."""
        showing = [plot for plot in self.window.findChildren(Plot) if plot.isVisible()]
        showing.sort(key=lambda plot: plot.mapTo(self.window, QPoint()).y())
        return next((plot for plot in showing if plot is self.focused()), next(iter(showing), None))
