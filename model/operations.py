"""Edits that reach beyond the table: to the model, or to the tables that are matched by name."""

from dataclasses import replace

from .data import edits
from .data.column import Kind
from .data.table import Table
from .document import Document, Pinned, SideTable, Source
from .regression.guess import guess_spec
from .regression.scoring import HoldOut
from .regression.spec import Category


def insert_column(document: Document, position: int, kind: Kind) -> Document:
    return with_roles_filled(document, edits.insert_column(document.table, position, kind))


def with_roles_filled(document: Document, table: Table) -> Document:
    """For a table with new columns, which may be the response or predictor that was lacking."""
    spec = guess_spec(table, document.spec)
    guessed = document.source.guessed or spec != document.spec
    return replace(document, table=table, spec=spec, source=replace(document.source, guessed=guessed))


def delete_column(document: Document, column_id: int) -> Document:
    spec = document.spec.without_column(column_id)
    return with_roles_filled(replace(document, spec=spec), edits.delete_column(document.table, column_id))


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
    categories = tuple(Category(category.column) for category in document.spec.categories)
    spec = replace(document.spec, filters=(), categories=categories)
    return replace(
        document, table=edits.cleared(document.table), spec=spec, source=Source(), hold_out=HoldOut()
    )


def hold_out(document: Document, choice: HoldOut) -> Document:
    return replace(document, table=choice.applied_to(document.table), hold_out=choice)


def pin(document: Document) -> Document:
    return replace(document, pinned=Pinned(document.table, document.spec))
