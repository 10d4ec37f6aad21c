"""Edits that reach beyond the table: to the model, or to the tables that are matched by name."""

from dataclasses import replace

from .data import edits
from .document import Document, SideTable, Source
from .regression.guess import guess_spec
from .regression.scoring import HoldOut


def delete_column(document: Document, column_id: int) -> Document:
    table = edits.delete_column(document.table, column_id)
    return replace(document, table=table, spec=guess_spec(table, document.spec.without_column(column_id)))


def rename_column(document: Document, column_id: int, name: str) -> Document:
    table = edits.rename_column(document.table, column_id, name)
    old, new = document.table[column_id].name, table[column_id].name

    def renamed(side: SideTable | None) -> SideTable | None:
        if side is None or (column := side.table.named(old)) is None or side.table.named(new):
            return side
        return replace(side, table=edits.rename_column(side.table, column.id, new))

    if new == old:
        return document
    return replace(document, table=table, test=renamed(document.test), new_rows=renamed(document.new_rows))


def clear(document: Document) -> Document:
    spec = replace(document.spec, filters=())
    return replace(document, table=edits.cleared(document.table), spec=spec, source=Source(), hold_out=HoldOut())


def hold_out(document: Document, choice: HoldOut) -> Document:
    return replace(document, table=choice.applied_to(document.table), hold_out=choice)
