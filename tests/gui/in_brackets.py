"""Goes through the program with a catalogue that brackets every message, and prints what is left bare.

It runs as a process of its own, because the catalogue is chosen when the program is imported.
"""

import gettext
import json
import re
import sys
from dataclasses import replace
from pathlib import Path


class Brackets(gettext.NullTranslations):
    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


def texts_of(window):
    from PySide6.QtGui import QAction, QFontDatabase
    from PySide6.QtWidgets import QComboBox, QMenu, QTabBar, QTextBrowser, QWidget

    from gui.plots.plot import Plot
    from gui.table.sheet_view import SheetView

    for menu in window.findChildren(QMenu):
        if menu.parent().isVisible():
            menu.aboutToShow.emit()
    for part in [*window.findChildren(QWidget), *window.findChildren(QAction)]:
        for name in ("text", "toolTip", "accessibleName", "placeholderText"):
            if isinstance(text := part.property(name), str):
                yield text
        if isinstance(part, QComboBox):
            yield from {*map(part.itemText, range(part.count()))} - {*QFontDatabase.families()}
        elif isinstance(part, QTabBar):
            yield from map(part.tabText, range(part.count()))
        elif isinstance(part, QTextBrowser):
            yield part.toPlainText()
        elif isinstance(part, Plot):
            chart = part.chart
            yield from (chart.x.label, chart.y.label, chart.message, *(key.text for key in chart.legend()))
        elif isinstance(part, SheetView):
            sheet = part.sheets.sheet
            yield from (e for row in (sheet.headers, *sheet.rows) for e in row if isinstance(e, str))


def bare_words(text):
    while (shorter := re.sub("⟦[^⟦⟧]*⟧", "", text)) != text:
        text = shorter
    return re.findall("[A-Za-z]{3,}", re.sub("<[^>]*>", "", text))


def main(folder):
    gettext.translation = lambda *_, **__: Brackets()
    from gui.kit import language
    from model.base import messages

    messages.speak("zh_CN")
    language.apply = lambda _: None
    from gui.kit.live import LazyTabs
    from model.analyses.calibration import Unknown
    from model.analyses.derived import Derived
    from model.design.terms import Category, Variable
    from model.files.writing.exports import EXPORTS
    from model.uncertainty.bootstrap import Bootstrap
    from model.uncertainty.classical import Classical
    from model.uncertainty.cluster import Cluster
    from tests.benchmarks.desk import close_window, open_window

    user, seen = open_window(), set()
    window, choices = user.window, user.window.sidebar.choices
    user.load(
        x=[1, 2, 3, 4, 5, 6, 7],
        z=[2, 1, 2, 5, 3, 3, 1],
        y=[1, 3, 2, 30, 5, 6, float("nan")],
        g=[1, 2] * 3 + [1],
    )
    user.session.edit("⟦⟧", lambda d: replace(d, unknowns=(Unknown("u", (90.0,)),)))
    for name in ("pin", "confidence_band", "prediction_band", "leverage"):
        user.command(name)
    for name, export in EXPORTS.items():
        for suffix in {".csv", ".json", ".py", ".R"} & {*export.suffixes}:
            window.exporting.write(export, folder / f"{name}{suffix}")
    choices.more.click()

    def change_spec(**changes):
        user.session.edit("⟦⟧", lambda d: d.with_spec(replace(d.spec, **changes)))

    def derive():
        user.settle()
        window.sidebar.results.derive.click()
        window.sidebar.results.derived.apply(Derived("r", "1/[x]"), None)

    for change in (
        lambda: None,
        lambda: (
            choices.options.y_sd.setCurrentIndex(1),
            user.command("means"),
            derive(),
            choices.fit.parameters.click(),
        ),
        lambda: choices.shape.setCurrentIndex(5),
        lambda: (
            choices.shape.setCurrentIndex(0),
            choices.options.y_sd.setCurrentIndex(0),
            choices.fit.method.setCurrentIndex(5),
        ),
        lambda: (choices.fit.method.setCurrentIndex(2), user.command("keep")),
        lambda: choices.fit.method.setCurrentIndex(4),
        lambda: (choices.fit.method.setCurrentIndex(0), change_spec(by=3, errors=Bootstrap(50))),
        lambda: change_spec(by=None, errors=Cluster(3), categories=(Category(1),), terms=((Variable(1),),)),
        lambda: change_spec(errors=Classical(), categories=(), terms=((Variable(0),),)),
        lambda: (choices.fit.method.setCurrentIndex(0), user.tick_predictors("z")),
        lambda: choices.fit.method.setCurrentIndex(1),
    ):
        change()
        for tab in range(window.tabs.count()):
            window.tabs.setCurrentIndex(tab)
            for inner in [tabs for tabs in window.tabs.findChildren(LazyTabs) if tabs.isVisible()] or [None]:
                for page in range(inner.count() if inner else 1):
                    inner and inner.setCurrentIndex(page)
                    user.settle()
                    seen.update(texts_of(window))
    user.command("export_figure")
    for name in ("x_axis", "filter_rows", "stack", "missing_code", "levels", "find", "new_formula"):
        user.command(name)
    window.preparing.formula_bar.field.setText("x / (z - 2)")
    seen.update(texts_of(window))
    print(
        json.dumps({"seen": len(seen), "bare": sorted({word for text in seen for word in bare_words(text)})})
    )
    close_window(user)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
