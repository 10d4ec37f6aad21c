"""This is the list of tabs and panels. Each is imported and made when it is first opened."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from gui.commands.context import Context
from gui.kit.live import Page
from model.base.messages import tr


def _page(title: str, place: str, *arguments: object) -> Page:
    """`place` names the module in `gui` and, after a colon, what in it makes the page."""
    return Page(title, lambda: resolve_name(f"gui.{place}")(*arguments))


def panels(context: Context, pick_file: Callable[[str, str], None]) -> dict[str, Page]:
    session = context.session

    def export(name: str) -> Callable[[], None]:
        return lambda: context.actions[f"export_{name}"].trigger()

    pick_new_rows = partial(pick_file, "new_rows", tr("Predict a file"))
    pick_test = partial(pick_file, "test", tr("Score on a file"))
    return {
        "statistics": _page(tr("Statistics"), "panels.statistics:StatisticsPanel", session),
        "predict": _page(
            tr("Predict"), "panels.predict:PredictPanel", session, pick_new_rows, export("predictions")
        ),
        "calibrate": _page(tr("Calibrate"), "panels.calibrate:CalibratePanel", session, export("unknowns")),
        "score": _page(tr("Score"), "panels.score:ScorePanel", session, pick_test),
        "compare": _page(tr("Compare"), "panels.compare:ComparePanel", session, export("models")),
        "select": _page(tr("Select"), "panels.select:SelectPanel", session),
    }


def other_tabs(context: Context) -> dict[str, Page]:
    session = context.session
    summary = _page("", "panels.columns:ColumnsPanel", session).make
    return {
        "diagnostics": _page(tr("Diagnostics"), "pages.diagnostics:DiagnosticsPage", session),
        "plane": _page(tr("3-D"), "pages.plane:PlanePage", session),
        "explore": _page(tr("Explore"), "pages.explore:explore_page", session, summary),
        "learn": _page(tr("Learn"), "pages.learn:learn_page", session),
    }
