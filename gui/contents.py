"""The list of tabs and panels. Each is imported when it is first opened."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from PySide6.QtWidgets import QWidget

from .commands.context import Context

Makers = dict[str, Callable[[], QWidget]]
PickFile = Callable[[str, str], None]


def _later(place: str, *arguments: object) -> Callable[[], QWidget]:
    module, _, name = place.rpartition(".")
    return lambda: getattr(import_module(f"gui.{module}"), name)(*arguments)


def panels(context: Context, pick_file: PickFile) -> Makers:
    session = context.session

    def export(name: str) -> Callable[[], None]:
        return lambda: context.actions[f"export_{name}"].trigger()

    new_rows, test = (
        partial(pick_file, "new_rows", "Predict a file"),
        partial(pick_file, "test", "Score on a file"),
    )
    return {
        "Statistics": _later("panels.statistics.StatisticsPanel", session),
        "Predict": _later("panels.predict.PredictPanel", session, new_rows, export("predictions")),
        "Calibrate": _later("panels.calibrate.CalibratePanel", session, export("unknowns")),
        "Score": _later("panels.score.ScorePanel", session, test),
        "Compare": _later("panels.compare.ComparePanel", session),
    }


def other_tabs(context: Context) -> Makers:
    return {
        "Diagnostics": _later("pages.diagnostics.DiagnosticsPage", context.session),
        "3-D": _later("pages.plane.PlanePage", context.session),
        "Explore": _later("pages.explore.explore_page", context.session),
        "Learn": _later("pages.learn.learn_page", context.session),
    }
