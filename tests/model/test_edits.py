"""Any sequence of edits fits as the same data would afresh, and undoes bit for bit."""

from dataclasses import replace

import numpy as np
import pytest

from model.base.errors import InputError
from model.data import edits
from model.data.column import Cells
from model.data.entry import typed_number
from model.data.table import Flag, Table
from model.fitting.outcome import refit
from model.workspace import history as history_module
from model.workspace.document import Document
from model.workspace.history import History, Step
from tests.model.helpers import bits, figures, infer, spec_of, to_digits, values


def travel(history, present, *, forward):
    step = history.next_step(forward=forward)
    document = step.followed_from(present)
    history.record_travel(Step.back_to(step.label, present, document), forward=forward)
    return document


class Twin:
    """A table beside a plain array that is given the same edits."""

    def __init__(self, seed, size):
        self.random = random = np.random.default_rng(seed)
        a, b = random.normal(5, 2, (2, size))
        self.rows = np.column_stack([a, b, 7 + 2 * a - b + random.normal(size=size), np.zeros(size)])
        self.table = Table.of(dict(zip("aby", self.rows.T, strict=False)), measured=True)

    def edit(self):
        random, table = self.random, self.table
        lines = np.unique(random.integers(len(self.rows), size=random.choice([1, 1, 3])))
        slots, kind = table.order.slots_at(lines), random.integers(5)
        if kind <= 1:
            column, value = random.integers(3), random.choice([random.normal(5, 3), 1e9, np.nan])
            self.table = edits.set_cells(table, slots, {column: Cells(value)}, on_canvas=bool(kind))
            self.rows[lines, column] = value
        elif kind == 2:
            table, added = edits.add_rows(table, 1, int(slots[0]), on_canvas=True)
            new = random.normal(5, 3, 3)
            self.table = edits.set_cells(table, added, dict(enumerate(map(Cells, new))), on_canvas=True)
            self.rows = np.insert(self.rows, lines[0], [*new, 0], axis=0)
        elif kind == 3:
            self.table = edits.delete_rows(table, slots, on_canvas=True)
            self.rows = np.delete(self.rows, lines, axis=0)
        else:
            self.table = edits.set_flag(table, slots, Flag.EXCLUDED, on := bool(random.integers(2)))
            self.rows[lines, 3] = on


@pytest.mark.parametrize(("seed", "size"), [(0, 60), (1, 60), (2, 16_380), (3, 50_000), (4, 70_000)])
def test_edits_match_a_fresh_fit_and_undo_exactly(seed, size):
    twin, history = Twin(seed, size), History()
    options = {"degree": 1 + seed % 2}
    document = Document(twin.table, spec_of(twin.table, "a", "b", **options))
    outcome, versions = None, [bits(twin.table)]
    for _ in range(40):
        twin.edit()
        history.record(Step.back_to("edit", document, document := document.with_table(twin.table)))
        versions.append(bits(twin.table))
        outcome = refit(twin.table, document.spec, outcome)
        assert np.array_equal(values(twin.table, 0), twin.rows[:, 0], equal_nan=True)
        fresh = infer(dict(zip("aby", twin.rows[twin.rows[:, 3] == 0].T, strict=False)), "a", "b", **options)
        assert figures(outcome.inference().completed()) == to_digits(figures(fresh), 12)
    for version in reversed(versions[:-1]):
        document = travel(history, document, forward=False)
        assert bits(document.table) == version
    assert figures(refit(document.table, document.spec, outcome).inference().completed()) == to_digits(
        figures(refit(document.table, document.spec).inference().completed()), 12
    )
    for version in versions[1:]:
        document = travel(history, document, forward=True)
        assert bits(document.table) == version


def test_canvas_changes_to_measurements_are_counted_and_revertible():
    table = Table.of({"x": [1, 2, 3], "y": [0.1, 0.2, 0.3]}, measured=True)
    changed = edits.set_cells(table, np.array([0]), {1: Cells(9)}, on_canvas=True)
    changed = edits.set_cells(changed, np.array([0]), {1: Cells(8)}, on_canvas=True)
    changed = edits.delete_rows(edits.add_rows(changed, 1, on_canvas=True)[0], np.array([1]), on_canvas=True)
    assert vars(changed.changes) == {"values": 1, "added": 1, "deleted": 1, "edited_before": 0, "rows": 3}
    assert changed[1].original_text(0) == "0.1"
    restored = edits.revert(changed)
    assert (values(restored, 1), restored.changes.rows) == ([0.1, 0.2, 0.3], 0)


def test_typing_is_marked_only_over_a_files_values():
    typed = Table.of({"x": [1.0]}, measured=True)
    opened = replace(typed, columns=(replace(typed[0], from_file=True),))
    first = np.array([0])
    assert [edits.set_cells(t, first, {0: Cells(2)}).changes.values for t in (typed, opened)] == [0, 1]
    assert (
        edits.set_cells(edits.set_cells(opened, first, {0: Cells(2)}), first, {0: Cells(1)}).changes.values
        == 0
    )


def test_history_is_bounded_in_bytes(monkeypatch):
    monkeypatch.setattr(history_module, "MOST_BYTES", 100_000)
    table = Table.of({"x": np.zeros(4000), "y": np.zeros(4000)})
    document, history = Document(table, spec_of(table)), History()
    for value in range(1, 10):
        table = edits.set_cells(table, np.arange(4000), {0: Cells(value)})
        history.record(Step.back_to("edit", document, document := document.with_table(table)))
    while history.undo_label:
        document = travel(history, document, forward=False)
    assert 5 <= values(document.table, 0)[0] <= 7


@pytest.mark.parametrize(
    ("text", "value"), [("１２．５", 12.5), ("2,5", 2.5), ("0,125", 0.125), ("−1e-3", -0.001), (" .5", 0.5)]
)
def test_typed_numbers(text, value):
    assert typed_number(text) == value


@pytest.mark.parametrize("text", ["abc", "1,234", "nan", "inf", "1e999", "1_0", "10²", "1.2.3"])
def test_what_is_not_plainly_a_number_is_refused(text):
    with pytest.raises(InputError):
        typed_number(text)
