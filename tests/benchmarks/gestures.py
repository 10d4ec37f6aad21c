"""Every other gesture and file command, in the window."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtTest import QTest

from model.files.writing.exports import EXPORTS
from tests.gui.driver import LEFT

from .desk import SCRATCH, close_window, load, open_window, response
from .measuring import MILLION, heading, make_columns, row


def gestures(user):
    """By name: what prepares the gesture, and the gesture."""
    plot, table, nothing = user.plot, user.table, lambda: None

    def pan():
        for kind, x in (
            (QEvent.Type.MouseButtonPress, 80),
            (QEvent.Type.MouseMove, 90),
            (QEvent.Type.MouseButtonRelease, 90),
        ):
            user.send(kind, QPointF(x, 60))

    def start_typing():
        user.click_cell(3, 1)
        user.type(f"{np.random.default_rng().uniform(10, 20):.3f}")

    def clear_selection():
        plot.setFocus()
        user.keys("Esc")

    spots = iter(range(90, 500, 25))
    return {
        "add": (
            clear_selection,
            lambda: QTest.mouseClick(plot.viewport(), LEFT, pos=QPointF(next(spots), 30).toPoint()),
        ),
        "delete": (lambda: (table.selectRow(5), table.setFocus()), lambda: user.strike("Delete")),
        "type": (start_typing, lambda: user.strike("Return")),
        "exclude": (lambda: user.click_cell(7, 0), lambda: user.strike("Ctrl+D")),
        "undo": (nothing, lambda: user.strike("Ctrl+Z")),
        "select all": (lambda: user.click_cell(0, 0), lambda: user.strike("Ctrl+A")),
        "scroll": (
            clear_selection,
            lambda: table.verticalScrollBar().setValue(table.verticalScrollBar().value() + 99_999),
        ),
        "pan": (nothing, pan),
        "zoom": (nothing, lambda: user.turn_wheel(10, 15, 1)),
    }


def file_commands(user):
    folder, window = Path(SCRATCH.name), user.window
    return {
        "sort": lambda: (user.table.go_to(0, 1), window.context.actions["sort_up"].trigger()),
        "save project": lambda: window.saving.save_to(folder / "work.slopewise"),
        "open project": lambda: window.opening.open(folder / "work.slopewise"),
        "save CSV": lambda: window.exporting.write(EXPORTS["data"], folder / "data.csv"),
        "open CSV": lambda: window.opening.open(folder / "data.csv"),
    }


def main():
    user, results = open_window(), {}
    for rows in (MILLION, 10 * MILLION):
        load(user, make_columns(rows))
        for name, (prepare, act) in gestures(user).items():
            times = []
            for _ in range(5):
                prepare()
                user.settle()
                times.append(response(user, act))
            results.setdefault(name, []).extend(np.median(times, axis=0)[:2].tolist())
        for name, act in file_commands(user).items():
            _, done, stall = response(user, act)
            results.setdefault(name, []).extend([stall, done])
        assert not user.error
    heading("Gesture", "1M: first ms", "1M: exact ms", "10M: first ms", "10M: exact ms")
    for name in gestures(user):
        row(name, *results[name])
    print()
    heading("Command", "1M: longest stall ms", "1M: done ms", "10M: longest stall ms", "10M: done ms")
    for name in file_commands(user):
        row(name, *results[name])
    close_window(user)


main()
