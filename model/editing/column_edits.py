"""These edits of a column reach beyond the table: to the model, or to tables that are matched by name."""

from collections.abc import Collection
from dataclasses import replace

from ..base.errors import InputError
from ..base.formatting import listed
from ..base.messages import tr, trn
from ..data import computed, edits
from ..data.column import Column, Kind
from ..data.formula_inputs import written
from ..data.missing_codes import likely_codes
from ..data.names import match_name
from ..data.table import Table
from ..fitting.guess import guess_spec
from ..reading.notes import Note
from ..workspace.document import Document, SideTable
from .derived_edits import with_column_renamed


def for_passing_on(document: Document) -> Document:
    """Drop the test file's columns that no model of this data can use, and that the window never shows."""
    if (test := document.test) is None:
        return document
    usable = {match_name(test.table, column.name) for column in document.table.columns}
    for column in set(test.table.columns) - usable:
        test = _without_column(test, column.id)
    return replace(document, test=test)


_LONGEST_OWN_NAME = 40


def insert_column(document: Document, position: int, kind: Kind) -> Document:
    return with_roles_filled(document, edits.insert_column(document.table, position, kind))


def with_roles_filled(document: Document, table: Table) -> Document:
    """Take a table with new columns, which may be the response or predictor that was lacking."""
    spec = guess_spec(table, document.spec)
    guessed = document.source.guessed or spec != document.spec
    return replace(document, table=table, spec=spec, source=replace(document.source, guessed=guessed))


def delete_column(document: Document, column_id: int) -> Document:
    """What quotes the column goes with it: notes, its namesakes, the models kept or pinned on it."""
    name, pinned = document.table[column_id].name, document.pinned
    if users := computed.dependents(document.table, column_id):
        sentence = trn(
            "“{name}” cannot be deleted, as {users} is computed from it.",
            "“{name}” cannot be deleted, as {users} are computed from it.",
            len(users),
            name=name,
            users=listed([user.name for user in users]),
        )
        raise InputError(sentence)

    def without_it(side: SideTable | None) -> SideTable | None:
        if side is None or (column := match_name(side.table, name)) is None:
            return side
        return _without_column(side, column.id)

    document = replace(
        document,
        spec=document.spec.without_column(column_id),
        source=replace(document.source, notes=_notes_without(document.source.notes, column_id)),
        kept=tuple(kept for kept in document.kept if column_id not in kept.spec.columns),
        test=without_it(document.test),
        new_rows=without_it(document.new_rows),
        pinned=None if pinned and column_id in pinned.table.by_id else pinned,
    )
    return with_roles_filled(document, edits.delete_column(document.table, column_id))


def _without_column(side: SideTable, column_id: int) -> SideTable:
    return SideTable(
        side.name, edits.delete_column(side.table, column_id), _notes_without(side.notes, column_id)
    )


def _notes_without(notes: tuple[Note, ...], column_id: int) -> tuple[Note, ...]:
    return tuple(note for note in notes if note.column != column_id)


def rename_column(document: Document, column_id: int, name: str) -> Document:
    table = edits.rename_column(document.table, column_id, name)
    old, new = document.table[column_id].name, table[column_id].name

    def renamed(side: SideTable | None) -> SideTable | None:
        if side is None or (column := match_name(side.table, old)) is None or side.table.named(new):
            return side
        return replace(side, table=edits.rename_column(side.table, column.id, new))

    if new == old:
        return document
    if (pinned := document.pinned) and column_id in pinned.table.by_id:
        pinned = replace(pinned, table=edits.rename_column(pinned.table, column_id, new))
    after = replace(
        document, table=table, test=renamed(document.test), new_rows=renamed(document.new_rows), pinned=pinned
    )
    if not document.spec.curve:
        after = replace(after, derived=tuple(with_column_renamed(d, old, new) for d in document.derived))
    for user in computed.dependents(document.table, column_id):
        if is_named_after_formula(document.table, user):
            after = named_after_formula(after, user.id)
    return after


def is_named_after_formula(table: Table, column: Column) -> bool:
    return column.formula is not None and column.name == written(column.formula, table)


def named_after_formula(document: Document, column_id: int) -> Document:
    table = document.table
    if (formula := table[column_id].formula) is None or is_named_after_formula(table, table[column_id]):
        return document
    own = written(formula, table)
    return rename_column(
        document, column_id, edits.free_name(table, own if len(own) <= _LONGEST_OWN_NAME else "")
    )


def heed_missing_code(document: Document, note: Note) -> Document:
    """Make gaps of a code that the reader has named, in the columns where it stands apart."""
    code = str(note.fields["code"])
    columns = {column.id for column in likely_codes(document.table).get(code, ())}
    return with_missing_code(document, code, columns)


def with_missing_code(document: Document, code: str, column_ids: Collection[int]) -> Document:
    """Make gaps of a code in these columns."""
    old, table = document.table, edits.with_gaps_for(document.table, code.strip(), column_ids)
    if all(table[i].values is old[i].values for i in column_ids):
        raise InputError(tr("No cell there holds “{code}”.", code=code.strip()))
    notes = tuple(
        n for n in document.source.notes if (n.key, n.fields.get("code")) != ("missing_code", code.strip())
    )
    return replace(document, table=table, source=replace(document.source, notes=notes))
