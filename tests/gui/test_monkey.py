"""A seeded random walk through the window. SLOPEWISE_WALK_STEPS makes it longer."""

import csv
import os
from dataclasses import replace

import numpy as np
import pytest

from model.data.computed import with_formula
from model.data.formula_inputs import with_summaries
from model.files.project.archive import open_project
from model.uncertainty.bootstrap import Bootstrap
from model.uncertainty.classical import Classical
from model.workspace.state import State
from tests.gui.monkey import HurriedMonkey, Monkey
from tests.model.helpers import bits, figures, texts, to_digits
from tests.model.test_against_r import DATA

STEPS = int(os.environ.get("SLOPEWISE_WALK_STEPS", "150"))


@pytest.fixture(autouse=True)
def _few_resamples(monkeypatch):
    """Thousands of refits of a large table would take minutes at each step."""
    monkeypatch.setattr(Bootstrap.__init__, "__defaults__", (20, *Bootstrap.__init__.__defaults__[1:]))
    monkeypatch.setattr("model.charts.resampling.MOST_RESAMPLES", 20)


def as_exact_as(fit, values):
    if fit.method.key in ("huber", "ridge", "lasso"):  # These stop at the data's own rounding.
        return pytest.approx(values, rel=1e-9, abs=1e-15, nan_ok=True)
    if fit.method.key == "quantile":  # Its R² can be near 0, as a difference of sums near 1.
        return pytest.approx(values, rel=1e-12, abs=1e-17, nan_ok=True)
    return to_digits(values, 12)


def assert_sent_as_a_fresh_fit(kind, document, view, found):
    fresh = State.solved(document)
    if kind == "project":
        opened = open_project(found).document
        assert texts(opened.table) == texts(document.table) and opened.spec.terms == document.spec.terms
        assert getattr(State.solved(opened).survey, "n", 0) == getattr(fresh.survey, "n", 0)
        return
    if kind == "export":
        found = [*csv.reader(found.read_text("utf-8-sig").splitlines())] if found.exists() else []
    if fresh.fit is None or (kind == "copy" and view.hide_fit):
        assert not found
    else:
        assert [float(row[1] or "nan") for row in found[1 : 1 + len(fresh.fit.names)]] == as_exact_as(
            fresh.fit, [*fresh.fit.estimates]
        ), (kind, document.spec)
        assert {int(row[8]) for row in found[1:]} == {fresh.fit.n}


def assert_shows_a_fresh_fit(user):
    state, fresh = user.state, State.solved(user.state.document)
    assert state.is_complete and state.before_gesture is None and not state.edits_waiting
    for column in state.table.computed:
        again = with_formula(state.table, column.id, with_summaries(column.formula, state.table))
        live = state.table.live()
        np.testing.assert_array_equal(
            *(t[column.id].values.whole(t.size)[live] for t in (state.table, again))
        )
    assert state.outcome.problem == fresh.outcome.problem
    if fresh.fit:
        # Robust errors are summed in plain doubles, and the walk types outliers of 1e12.
        classical, expected = (replace(s.inference, errors=Classical()) for s in (state, fresh))
        assert figures(classical) == as_exact_as(fresh.fit, figures(expected)), state.document.spec
        equations = (fresh.fit.equation(), fresh.fit.equation(3))
        assert state.view.hide_fit or fresh.fit.formula.by is not None or user.equation in equations


def assert_undoes_to(user, first):
    user.session.finish_input()
    while user.session.history.undo_label:
        user.session.undo()
        user.wait()
    assert bits(user.state.table) == first


def load_large(user):
    a, b, noise = np.random.default_rng(1).normal(5, 1, (3, 60_000))
    user.load(a=a, b=b, k=np.arange(60_000) % 3, y=a + 2 * b + noise)


STARTS = [(0, lambda user: None), (1, lambda user: user.open(DATA)), (2, load_large)]


@pytest.mark.parametrize(("seed", "load"), STARTS)
def test_a_random_walk_raises_nothing_and_always_shows_a_fresh_fit(user, seed, load):
    load(user)
    user.window.sidebar.choices.more.click()
    monkey, first = Monkey(user, seed + STEPS), bits(user.state.table)
    for _ in range(STEPS):
        monkey.step()
        user.wait()
        assert_shows_a_fresh_fit(user)
    assert_undoes_to(user, first)


@pytest.mark.parametrize(("seed", "load"), STARTS)
def test_what_leaves_a_window_that_never_catches_up_is_what_was_done_last(user, seed, load, tmp_path):
    load(user)
    user.window.sidebar.choices.more.click()
    user.do_all_in_background()
    monkey, first = HurriedMonkey(user, seed + STEPS, tmp_path), bits(user.state.table)
    user.hurried, behind = True, 0
    for _ in range(STEPS):
        monkey.step()
        behind += user.state.edits_waiting
    user.wait()
    assert_shows_a_fresh_fit(user)
    assert len(monkey.sent) > STEPS / 20 and behind > STEPS / 10
    for sent in monkey.sent:
        assert_sent_as_a_fresh_fit(*sent)
    assert_undoes_to(user, first)
