"""Formulas, conditions and cleaning, in the window."""

from dataclasses import replace
from functools import partial

import numpy as np

from model.data.column import Kind
from model.design.terms import Variable
from model.editing import formula_edits, spec_edits
from model.editing.column_edits import with_missing_code
from model.editing.column_types import with_kind
from model.editing.stacking import stacked
from model.workspace.session import IN_BACKGROUND

from .desk import close_window, drag_frames, load, open_window, response
from .measuring import MILLION, heading, make_columns, row

FORMULAS = ("(x - 32) * 5 / 9", "log10(x^2) + sqrt(abs(y))", "(x - mean(x)) / sd(x)", "y - lag(y)")


def new_column(user, text):
    """Return the milliseconds until the column is in the table, and of the longest stall."""
    bar, count = user.window.preparing.formula_bar, len(user.state.table.columns)
    bar.open(None, text)
    user.settle()
    _, done, stall = response(user, bar.button.click, lambda: len(user.state.table.columns) > count)
    user.settle()
    assert len(user.state.table.columns) == count + 1
    return done, stall


def commands(user):
    edit, finder = partial(user.session.edit, "", work=IN_BACKGROUND), user.window.preparing.find_bar

    def find():
        finder.open(finder.wanted)
        finder.wanted.setText("7")

    return {
        "filter": lambda: edit(partial(formula_edits.with_condition, text="x > 8 and k != 3")),
        "find": find,
        "replace all": lambda: (finder.new.setText("99"), finder.replace_all(), finder.leave()),
        "treat a code as missing": lambda: edit(partial(with_missing_code, code="5", column_ids=[2])),
        "summary": lambda: user.tab("Explore", "Summary"),
        "numbers to text": lambda: (
            user.session.show(tab="fit"),
            edit(partial(with_kind, column_id=3, kind=Kind.TEXT)),
        ),
        "stack two columns": lambda: edit(
            lambda d: stacked(d.with_spec(replace(d.spec, conditions=())), [1, 2])
        ),
    }


def drags(user, columns):
    for text in FORMULAS[::2]:
        load(user, columns, ["x"])
        new_column(user, text)
        user.session.edit(
            "", lambda d: d.with_spec(spec_edits.with_variable(d.spec, Variable(0), Variable(4)))
        )
        user.settle()
        yield f"along {text}", drag_frames(user)
        assert user.state.table[0].old_values.parts
    load(user, columns, ["x"])
    user.session.edit("", partial(formula_edits.with_condition, text="k != 3 or y > 0"))
    user.settle()
    yield "with a condition", drag_frames(user)


def main():
    user, steps, frames = open_window(), {}, {}
    for rows in (MILLION, 10 * MILLION):
        codes = np.random.default_rng(1).integers(50, size=(2, rows))
        columns = make_columns(rows) | {"k": codes[0], "g": codes[1]}
        for text in FORMULAS:
            load(user, columns, ["x"])
            steps.setdefault(f"= {text}", []).extend(new_column(user, text))
        load(user, columns, ["x"])
        for name, act in commands(user).items():
            user.hurried = True
            steps.setdefault(name, []).extend(response(user, act)[1:])
            user.hurried = False
        assert not user.error, user.error
        for name, times in drags(user, columns):
            frames.setdefault(name, []).extend(times)
    heading("Step", "1M: done ms", "1M: longest stall ms", "10M: done ms", "10M: longest stall ms")
    for name, times in steps.items():
        row(name, *times)
    print()
    heading("Drag", "1M: median ms", "1M: p95 ms", "10M: median ms", "10M: p95 ms")
    for name, times in frames.items():
        row(name, *times)
    close_window(user)


main()
