"""These edits change the table and the model together."""

from dataclasses import replace

from ..analyses.scoring import HoldOut, with_held_out
from ..base import limits
from ..data import edits
from ..data.table import Flag
from ..design.terms import Category
from ..methods.penalised.method import Penalised
from ..workspace.document import Document, Pinned


def clear(document: Document) -> Document:
    """Keep the columns' names and the model, and nothing that was measured."""
    categories = tuple(Category(category.column) for category in document.spec.categories)
    spec = replace(document.spec, conditions=(), categories=categories)
    return Document(edits.cleared(document.table), spec, derived=document.derived)


def hold_out(document: Document, choice: HoldOut) -> Document:
    """A pinned fit gets the same split, so that the two can still be compared."""
    table, pinned = choice.applied_to(document.table, document.spec.seed), document.pinned
    if pinned:
        slots = table.flagged(Flag.HELD_OUT)
        pinned = replace(pinned, table=with_held_out(pinned.table, slots[slots < pinned.table.size]))
    return replace(document, table=table, hold_out=choice, pinned=pinned)


def with_seed(document: Document, seed: int) -> Document:
    limits.SEED.check(seed)
    if seed == document.spec.seed:
        return document
    document = replace(document, spec=replace(document.spec, seed=seed))
    return hold_out(document, document.hold_out) if document.hold_out.share else document


def with_penalty(document: Document, penalty: float | None) -> Document:
    """A hand cannot mean more than three digits."""
    if not isinstance(method := document.spec.method, Penalised):
        return document
    return document.with_spec(
        document.spec.with_method(replace(method, penalty=penalty and float(f"{penalty:.3g}")))
    )


def pin(document: Document) -> Document:
    return replace(document, pinned=Pinned.of(document.table, document.spec))
