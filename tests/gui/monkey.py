"""These use the window at random, one move at a time."""

import random
import time
from contextlib import suppress
from dataclasses import fields

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtWidgets import QApplication, QToolButton

from gui.dialogs.axis import AxisDialog
from gui.dialogs.base import Dialog
from gui.export.drawing import draw
from gui.kit.live import LazyTabs
from gui.kit.widgets import Choice, Count
from gui.pages.diagnostics import DiagnosticsPage
from gui.panels.compare import ComparePanel
from gui.panels.select import SelectPanel
from gui.plots.plot import Plot
from gui.table.grid import Grid
from model.base.errors import InputError
from model.charts.catalogue import charts_of
from model.charts.figure import Figure
from model.design.terms import Variable
from model.editing import formula_edits
from model.editing.formula_edits import with_condition
from model.editing.spec_edits import with_predictor
from model.editing.uncertainty_edits import with_sd
from model.files.writing.exports import EXPORTS
from model.formulas.write import bracketed
from model.workspace.looks import PLACES
from tests.gui.driver import CTRL, NONE, SHIFT

NEEDS_AN_ANSWER = (
    "export", "open", "save", "new", "quit", "rename", "import", "lock_m", "about", "gestures",
    "replace_data", "filter_rows", "stack", "missing_code", "levels",
)  # fmt: skip
FORMULAS = ["{0} / 10", "log({0})", "{0} * {1}", "{0} - mean({0})", "lag({0})", 'if({0} > {1}, "up", "down")']
CONDITIONS = ["{0} > 1", "{0} != {1}", "{0} < mean({0}) + sd({0})", "{0} != lag({0})"]
ENTRIES = ["0", "-3", "2.5", "7", "1e12", "", "abc", "west", "0.5 0.6", "1e-300", "1e200"]
KEYS = ["Delete", "Esc", "Up", "Left", "Shift+Down", "+", "-", "Ctrl+A", "F6", "Ctrl+Z", "Ctrl+Z"]


class Monkey:
    def __init__(self, user, seed):
        self.user, self.chance = user, random.Random(seed)

    def _any(self, kind):
        found = [w for w in self.user.window.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.chance.choice(found) if found else None

    def _place(self, plot):
        layers = (
            [layer.markers for layer in plot.cloud.layers if len(layer.markers.slots)] if plot.cloud else []
        )
        if layers and self.chance.random() < 0.6:
            points = self.chance.choice(layers)
            i = self.chance.randrange(len(points.slots))
            return plot.picture.pos() + QPointF(plot.port.column(points.x[i]), plot.port.row(points.y[i]))
        return QPointF(
            self.chance.uniform(-20, plot.width() + 20), self.chance.uniform(-20, plot.height() + 20)
        )

    def gesture(self):
        if plot := self._any(Plot):
            held, place = self.chance.choice([NONE, NONE, NONE, CTRL, SHIFT]), self._place(plot)
            plot.setFocus()
            self.user.send(QEvent.Type.MouseButtonPress, place, plot, held)
            for _ in range(self.chance.choice([0, 1, 3])):
                self.user.send(QEvent.Type.MouseMove, place := self._place(plot), plot, held)
                QApplication.processEvents()
                if self.chance.random() < 0.1:
                    self.chance.choice([self.key, self.command])()
            self.user.send(QEvent.Type.MouseButtonRelease, place, plot)

    def key(self):
        self.user.strike(self.chance.choice(KEYS))

    def command(self):
        actions = self.user.window.context.actions
        name = self.chance.choice([name for name in actions if not name.startswith(NEEDS_AN_ANSWER)])
        if name not in ("clear", "delete_column", "hide_fit", "paste_table") or self.chance.random() < 0.3:
            actions[name].trigger()

    def entry(self):
        if (view := self._any(Grid)) and (model := view.model()).rowCount() and model.columnCount():
            self.user.click_cell(
                self.chance.randrange(model.rowCount()), self.chance.randrange(model.columnCount()), view
            )
            self.user.type(self.chance.choice(ENTRIES) + self.chance.choice(["\t", "\n", ""]))

    def paste(self):
        rows = (
            self.chance.choices(ENTRIES, k=self.chance.choice([1, 2]))
            for _ in range(self.chance.choice([1, 3]))
        )
        if view := self._any(Grid):
            view.setFocus()
            self.user.paste("\n".join(map("\t".join, rows)))

    def control(self):
        if (choice := self._any(Choice)) and choice.count():
            choice.setCurrentIndex(self.chance.randrange(choice.count()))
        if (count := self._any(Count)) and self.chance.random() < 0.3:
            count.setValue(self.chance.choice([1, 1, 2, 3, 20]))

    def term(self):
        choices = self.user.window.sidebar.choices
        predictors, table = choices.predictors, self.user.state.table
        if self.chance.random() < 0.4:
            response = self.user.state.document.spec.response
            names = [c.name for c in table.columns if not response or c.id != response.column]
            if names and not self.user.session.busy:
                self.user.tick_predictors(self.chance.choice(names))
            return
        buttons = [choices.transform, predictors.options, *(chip.button for chip in predictors.chips)]
        showing = [button for button in buttons if button.isVisible()]
        menu = self.chance.choice(showing).menu() if showing else None  # A presentation folds them away.
        while menu:
            menu.aboutToShow.emit()
            offered = [
                action for action in menu.actions() if action.text() and not action.text().endswith("…")
            ]
            action = self.chance.choice(offered) if offered else None
            if (menu := action and action.menu()) is None and action:
                action.trigger()

    def _written(self, patterns):
        names = [bracketed(column.name) for column in self.user.state.table.columns] or ["1"]
        return self.chance.choice(patterns).format(*self.chance.choices(names, k=2))

    def formula(self):
        """The new column often goes into the model."""
        bar, session, axis = self.user.window.preparing.formula_bar, self.user.session, self.user.state.axis
        bar.open(self.user.table.current_column, self._written(FORMULAS))
        bar.button.click()
        bar.hide()
        if self.chance.random() < 0.6 and axis is not None:

            def used(d):
                return d.with_spec(with_predictor(d.spec, d.table, Variable(axis), d.table.columns[-1].id))

            session.edit("Use it", used)

    def condition(self):
        text = self._written(CONDITIONS)
        self.user.session.edit(
            "Filter", lambda d: with_condition(d, text, next(iter(d.spec.conditions), None))
        )

    def uncertainties(self):
        def given(d):
            for column in (d.spec.response, *(term[0] for term in d.spec.terms[: chance.randrange(2)])):
                d = formula_edits.with_formula(d, None, "", "0.5")
                d = with_sd(d, column.column, d.table.columns[-1].id) if column else d
            return d

        chance = random.Random(self.chance.random())
        self.user.session.edit("σ", given)

    def derive(self):
        derived = self.user.window.sidebar.results.derived
        derived.open(None)
        self.chance.choice(
            [*(b.click for b in derived.offers), *(e.remove.click for e in derived.entries), derived.toggle]
        )()

    def replace(self):
        bar = self.user.window.preparing.find_bar
        bar.open(bar.wanted)
        for line in (bar.wanted, bar.new):
            line.setText(self.chance.choice(ENTRIES))
        self.chance.choice([bar.step, bar.replace_one, bar.replace_all, bar.leave])()

    def axis(self):
        self.user.window.context.actions[self.chance.choice(["x_axis", "y_axis"])].trigger()
        for dialog in (dialog for dialog in self.user.window.findChildren(AxisDialog) if dialog.isVisible()):
            dialog.log.setChecked(dialog.log.isEnabled() and self.chance.random() < 0.6)
            self.chance.choice([dialog.title, *dialog.ends]).setText(self.chance.choice(ENTRIES))
            dialog.accept()

    def analysis(self):
        """Try groups, other errors, other methods and the links that come with them."""
        choices = self.user.window.sidebar.choices
        choice = self.chance.choice([choices.by, choices.fit.method, choices.options.error_choice.kind])
        if choice.isVisible() and choice.count():
            choice.setCurrentIndex(self.chance.randrange(choice.count()))
        if (slider := choices.fit.slider).isVisible():
            slider.setValue(self.chance.randint(slider.minimum(), slider.maximum()))
        pages = [
            w
            for kind in (ComparePanel, SelectPanel, DiagnosticsPage)
            for w in self.user.window.findChildren(kind)
        ]
        links = [
            b for page in pages for b in page.findChildren(QToolButton) if b.isVisible() and b.isEnabled()
        ]
        if links := [button for button in links if not button.text().endswith("…")]:
            self.chance.choice(links).click()

    def figure(self):
        """Draw any plot in any style. It may be refused, with a sentence."""
        pick, state = self.chance.choice, self.user.state
        switches = {f.name: pick([True, False]) for f in fields(Figure) if isinstance(f.default, bool)}
        width, height = pick([(40, 40), (85, 65), (160, 110)])
        figure = Figure(
            pick([*charts_of(state)]), width=width, height=height, dpi=72, legend=pick([*PLACES]), **switches
        )
        if state.is_complete:
            with suppress(InputError):
                assert draw(figure, state, pick([".png", ".svg", ".pdf"]))

    def tab(self):
        tabs = self._any(LazyTabs)
        tabs.setCurrentIndex(self.chance.randrange(tabs.count()))

    def recover(self):
        """Or else most of the walk would be spent without a fit."""
        for _ in range(5):
            if self.user.state.fit is None:
                self.user.session.undo()
                self.user.settle()
        self.user.session.show(hide_fit=False, locked=False)

    def moves(self):
        return {
            self.paste: 0.5,
            self.gesture: 6,
            self.key: 2,
            self.command: 5,
            self.entry: 2,
            self.control: 1,
            self.term: 1,
            self.formula: 0.7,
            self.condition: 0.3,
            self.replace: 0.5,
            self.uncertainties: 0.3,
            self.derive: 0.3,
            self.analysis: 1.5,
            self.tab: 2,
            self.axis: 1,
            self.figure: 0.7,
            self.recover: 2,
        }

    def step(self):
        moves = self.moves()
        self.chance.choices([*moves], [*moves.values()])[0]()
        for dialog in self.user.window.findChildren(Dialog):
            dialog.reject()


class HurriedMonkey(Monkey):
    """It also sends things out of the window, and notes the document that each of them must show."""

    def __init__(self, user, seed, folder):
        super().__init__(user, seed)
        self.folder, self.sent = folder, []

    def moves(self):
        return super().moves() | {self.save: 1, self.export: 1, self.copy: 1, self.pause: 1}

    def pause(self):
        time.sleep(self.chance.uniform(0, 0.02))

    def _send(self, kind, command, read):
        """The notes wait in the queue around the command, where no later edit can get between them."""
        session, views = self.user.session, []
        if session.finish_input():
            session.after_edits(lambda: views.append(session.state.view))  # Views change out of turn.
            command()
            session.after_edits(lambda: self.sent.append((kind, session.document, views[0], read())))

    def _path(self, suffix):
        return self.folder / f"{self.chance.getrandbits(64)}{suffix}"

    def save(self):
        path = self._path(".slopewise")
        self._send("project", lambda: self.user.window.saving.save_to(path), lambda: path)

    def export(self):
        path = self._path(".csv")
        self._send(
            "export", lambda: self.user.window.exporting.write(EXPORTS["coefficients"], path), lambda: path
        )

    def copy(self):
        def command():
            self.user.session.after_edits(lambda: QApplication.clipboard().setText(""))
            self.user.command("copy_coefficients")

        # If the copy is refused, the clipboard may hold what the monkey has put there to paste.
        self._send("copy", command, lambda: [row for row in self.user.copied if len(row) > 8])
