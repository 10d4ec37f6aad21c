"""This is the list of tabs and panels. Each is made when it is first opened."""

from collections.abc import Callable
from functools import partial

from gui.commands.context import Context
from gui.kit.live import Page
from gui.pages.diagnostics import DiagnosticsPage
from gui.pages.explore import explore_page
from gui.pages.learn import learn_page
from gui.pages.plane import PlanePage
from gui.panels.calibrate import CalibratePanel
from gui.panels.columns import ColumnsPanel
from gui.panels.compare import ComparePanel
from gui.panels.predict import PredictPanel
from gui.panels.score import ScorePanel
from gui.panels.select import SelectPanel
from gui.panels.statistics import StatisticsPanel
from model.base.messages import tr


def panels(context: Context, pick_file: Callable[[str, str], None]) -> dict[str, Page]:
    session = context.session

    def export(name: str) -> Callable[[], None]:
        return lambda: context.actions[f"export_{name}"].trigger()

    pick_new_rows = partial(pick_file, "new_rows", tr("Predict a file"))
    return {
        "statistics": Page(tr("Statistics"), partial(StatisticsPanel, session)),
        "predict": Page(tr("Predict"), partial(PredictPanel, session, pick_new_rows, export("predictions"))),
        "calibrate": Page(tr("Calibrate"), partial(CalibratePanel, session, export("unknowns"))),
        "score": Page(
            tr("Score"), partial(ScorePanel, session, partial(pick_file, "test", tr("Score on a file")))
        ),
        "compare": Page(tr("Compare"), partial(ComparePanel, session, export("models"))),
        "select": Page(tr("Select"), partial(SelectPanel, session)),
    }


def other_tabs(context: Context) -> dict[str, Page]:
    return {
        "diagnostics": Page(tr("Diagnostics"), partial(DiagnosticsPage, context.session)),
        "plane": Page(tr("3-D"), partial(PlanePage, context.session)),
        "explore": Page(
            tr("Explore"), partial(explore_page, context.session, partial(ColumnsPanel, context.session))
        ),
        "learn": Page(tr("Learn"), partial(learn_page, context.session)),
    }
