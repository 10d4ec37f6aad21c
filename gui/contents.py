"""The list of tabs and panels. Each is made when it is first opened."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from .commands.context import Context
from .pages.diagnostics import DiagnosticsPage
from .pages.explore import explore_page
from .pages.learn import learn_page
from .pages.plane import PlanePage
from .panels.calibrate import CalibratePanel
from .panels.compare import ComparePanel
from .panels.predict import PredictPanel
from .panels.score import ScorePanel
from .panels.statistics import StatisticsPanel

Makers = dict[str, Callable[[], QWidget]]


def panels(context: Context, pick_file: Callable[[str, str], None]) -> Makers:
    session = context.session

    def export(name: str) -> Callable[[], None]:
        return lambda: context.actions[f"export_{name}"].trigger()

    pick_new_rows = partial(pick_file, "new_rows", "Predict a file")
    return {
        "Statistics": partial(StatisticsPanel, session),
        "Predict": partial(PredictPanel, session, pick_new_rows, export("predictions")),
        "Calibrate": partial(CalibratePanel, session, export("unknowns")),
        "Score": partial(ScorePanel, session, partial(pick_file, "test", "Score on a file")),
        "Compare": partial(ComparePanel, session),
    }


def other_tabs(context: Context) -> Makers:
    return {
        "Diagnostics": partial(DiagnosticsPage, context.session),
        "3-D": partial(PlanePage, context.session),
        "Explore": partial(explore_page, context.session),
        "Learn": partial(learn_page, context.session),
    }
