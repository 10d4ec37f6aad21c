"""What macOS and Windows need of the window, as far as it can be checked on any system."""

import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QFileOpenEvent, QKeySequence

from gui.commands.recent import remember
from model.base import keys
from model.files.samples import open_sample
from model.workspace.sample_list import SAMPLES

TAKEN_BY_MACOS = ("Ctrl+H", "Ctrl+Alt+H", "Ctrl+M", "Ctrl+Space", "Ctrl+Tab", "Ctrl+Meta+F", "F11")


def test_shortcuts_on_macos_are_distinct_and_not_the_systems(start, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(keys, "sys", type("Mac", (), {"platform": "darwin"}))
        actions = start().window.context.actions.values()
    used = [shortcut.toString() for action in actions for shortcut in action.shortcuts()]
    assert len(used) == len({*used}) > 40
    assert not {*used} & {QKeySequence(taken).toString() for taken in TAKEN_BY_MACOS}


def test_only_quit_and_about_move_to_the_application_menu(user, file):
    remember(file("x,y\n1,2\n", "exit poll.csv"))
    actions = user.window.context.actions
    (recent := actions["recent"].menu()).aboutToShow.emit()
    assert recent.actions()[0].menuRole() == QAction.MenuRole.NoRole
    roles = {
        name: a.menuRole().name for name, a in actions.items() if a.menuRole() != QAction.MenuRole.NoRole
    }
    assert roles == {"quit": "QuitRole", "about": "AboutRole"}


def test_a_file_from_finder_opens(user, file, qapp):
    qapp.openRequested.connect(user.window.opening.open)
    qapp.sendEvent(qapp, QFileOpenEvent(QUrl.fromLocalFile(file("t,v\n1,3\n2,5\n3,7\n"))))
    qapp.openRequested.disconnect()
    user.settle()
    assert user.equation == "v = 2·t + 1"


def test_suggested_names_of_files_are_allowed_on_windows():
    assert not [key for key in SAMPLES if re.search(r'[<>:"/\\|?*]', open_sample(key).source.stem)]
