"""Levels are renamed or merged, and all that names them follows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from ..base.errors import InputError
from ..base.messages import tr
from ..data import computed
from ..data.cleaning import with_levels_renamed
from ..data.column import Kind
from ..data.edits import check_not_computed
from ..data.formula_inputs import written
from ..data.labels import MISSING_LEVELS
from ..design.terms import Category
from ..workspace.document import Document
from .column_types import with_kind


def _changed_names(typed: Mapping[str, str]) -> dict[str, str]:
    names = {old: " ".join(new.split()) for old, new in typed.items() if " ".join(new.split()) != old}
    if gap := next((old for old, new in names.items() if new in MISSING_LEVELS), None):
        raise InputError(tr("“{level}” needs a name. To make it a gap, treat it as missing.", level=gap))
    return names


def with_level_names(document: Document, column_id: int, names: Mapping[str, str]) -> Document:
    """A column of numbers becomes text, as its levels now have names."""
    check_not_computed(document.table[column_id])
    if not (names := _changed_names(names)):
        return document
    references = [c.reference for c in document.spec.categories if c.column == column_id]
    reference = (
        document.table[column_id].name_of(references[0]) if references and references[0] is not None else None
    )
    document = with_kind(document, column_id, Kind.TEXT)
    _check_formulas(document, column_id, names)
    table, spec = (
        document.table.with_column(column := with_levels_renamed(document.table[column_id], names)),
        document.spec,
    )
    for other in computed.dependents(table, column_id):
        assert other.formula
        table = table.with_column(
            replace(other, formula=computed.renaming_levels(other.formula, column_id, names))
        )
    spec = replace(
        spec, conditions=tuple(computed.renaming_levels(c, column_id, names) for c in spec.conditions)
    )
    if reference is not None:
        spec = spec.with_category(
            column_id, Category(column_id, column.labels.code_of(names.get(reference, reference)))
        )
    return replace(document, table=table, spec=spec)


def _check_formulas(document: Document, column_id: int, names: Mapping[str, str]) -> None:
    """A formula that names a level would come to mean all those that are merged with it."""
    table, labels = document.table, document.table[column_id].labels
    counts = Counter(names.get(old, old) for old in labels.between(0, len(labels)))
    merged = {old: "" for old in labels.between(0, len(labels)) if counts[names.get(old, old)] > 1}
    for formula in (*(column.formula for column in table.computed), *document.spec.conditions):
        if formula and computed.renaming_levels(formula, column_id, merged) != formula:
            sentence = tr("That would change the meaning of {formula}; remove it first.")
            raise InputError(sentence.format(formula=written(formula, table)))
