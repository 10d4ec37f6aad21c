"""Other data takes the place of a document's own. The analysis stays, and columns are matched by name."""

from dataclasses import replace

from ..base.errors import InputError
from ..base.formatting import listed
from ..base.messages import trn
from ..data import computed
from ..data.cleaning import cleaned_like
from ..data.column import Column, Kind
from ..data.formula_inputs import parsed, written
from ..data.missing_codes import with_likely_gaps
from ..data.names import match_name, namesake
from ..data.table import Table
from ..design.terms import Category
from ..fitting.guess import guess_spec
from ..fitting.replicates import likely_replicates
from ..fitting.spec import Spec
from ..formulas.tree import columns_in
from ..reading.notes import Note, missing_code_notes, note
from ..reading.options import ReadOptions
from ..workspace.document import Document
from .column_types import converted
from .formula_edits import condition
from .new_row_entries import with_forecast_renewed
from .stacking import stacked_like


def options_for_other_file(document: Document) -> ReadOptions:
    """Spellings and the sheet carry over to another file, and the places of its rows do not."""
    return replace(document.source.options, first_row=None, last_row=None, encoding=None)


def lacking_columns(analysis: Document, table: Table) -> list[str]:
    """Name the columns that the analysis needs and the table lacks."""
    old, stacked = analysis.table, analysis.source.stacked
    needed = computed.with_sources(old, analysis.model_columns)
    data = (column for column in old.columns if column.id in needed and not column.formula)
    made = ("series", "value") if stacked else ()
    names = [column.cleaning.name_in_file or column.name for column in data if not namesake(table, column)]
    return [
        name for name in (*stacked, *names) if name.rstrip("_") not in made and not match_name(table, name)
    ]


def with_other_data(analysis: Document, data: Document) -> Document:
    """`data` has just been read. Its rows are measurements, and none is marked as an edit."""
    old, table, source = (
        analysis.table,
        data.table,
        replace(data.source, stacked=analysis.source.stacked, identity=object()),
    )
    if source.path and source.path == analysis.source.path:
        source = replace(source, lineage=analysis.source.lineage)
    if lacking := lacking_columns(analysis, table):
        sentence = trn(
            "{file} lacks the column {names}, which the analysis needs; it has {others}.",
            "{file} lacks the columns {names}, which the analysis needs; it has {others}.",
            len(lacking),
            file=source.name,
            names=listed(lacking),
            others=listed([column.name for column in table.columns], 12),
        )
        raise InputError(sentence)
    needed = computed.with_sources(old, analysis.model_columns)
    table, new_ids = _in_terms_of(old, read := stacked_like(source, table), needed, source.date_order)
    table = with_likely_gaps(table, old)
    table = _with_formulas(old, table)
    notes = [*missing_code_notes(table), *_differences(analysis, data, read, table)]
    notes += [
        replace(n, column=new_ids.get(n.column))
        for n in source.notes
        if n.key not in ("replicates", "missing_code")
    ]
    if any(unknown.readings for unknown in analysis.unknowns):
        notes.append(note("old_readings"))
    spec = replace(
        _with_references(analysis.spec, old, table),
        conditions=tuple(condition(written(c, old), table, is_typed=False) for c in analysis.spec.conditions),
    )
    table = analysis.hold_out.applied_to(table, spec.seed) if analysis.hold_out.share else table
    source = replace(source, notes=tuple(notes), guessed=False)
    kept = tuple(replace(one, spec=_with_references(one.spec, old, table)) for one in analysis.kept)
    return with_forecast_renewed(
        replace(analysis, table=table, spec=spec, source=source, kept=kept), analysis
    )


def _differences(analysis: Document, data: Document, read: Table, table: Table) -> list[Note]:
    old, stacked = analysis.table, analysis.source.stacked
    fellows = likely_replicates(data.table, data.spec) if stacked else []
    names = {
        "dropped_columns": [column.name for column in old.columns if column.id not in table.by_id],
        "recomputed_columns": [column.name for column in table.computed if match_name(read, column.name)],
        "unstacked_columns": [column.name for column in fellows if column.id in read.by_id],
    }
    return [note(key, names=listed(found)) for key, found in names.items() if found]


def _in_terms_of(
    old: Table, table: Table, needed: set[int], date_order: str | None
) -> tuple[Table, dict[int | None, int]]:
    """Give each column the id, the name, the type and the cleaning of its namesake."""
    namesakes = {c.id: known for known in old.columns if (c := namesake(table, known))}
    columns, new_ids, next_id = [], dict[int | None, int](), old.next_id
    for column in table.columns:
        known = namesakes.get(column.id)
        if known is None:
            new_ids[column.id], next_id = next_id, next_id + 1
            name = f"{column.name} (2)" if old.named(column.name) else column.name
            columns.append(replace(column, id=new_ids[column.id], name=name))
        elif not known.formula:  # An export has computed columns too, which are worked out afresh.
            typed = _of_kind(table, column, known, known.id in needed, date_order)
            cleaned = cleaned_like(replace(table, columns=(typed,)), column.id, known)[column.id]
            new_ids[column.id] = known.id
            columns.append(replace(cleaned, id=known.id, name=known.name, cleaning=known.cleaning))
    return replace(table, columns=tuple(columns), retired_ids=next_id), new_ids


def _of_kind(table: Table, column: Column, known: Column, is_needed: bool, date_order: str | None) -> Column:
    try:
        return column if column.kind is known.kind else converted(table, column, known.kind, date_order)
    except InputError:
        if is_needed:
            raise
        return column


def _with_formulas(old: Table, table: Table) -> Table:
    """Give the table each computed column that it has the sources of."""
    for known in (old[i] for i in computed.in_dependency_order(old)):
        assert known.formula
        if all(i in table.by_id and table[i].kind is old[i].kind for i in columns_in(known.formula)):
            formula = parsed(written(known.formula, old), table, is_typed=False)
            table = replace(table, columns=(*table.columns, Column(known.id, known.name)))
            table = computed.with_formula(table, known.id, formula, known.value_labels)
    return table


def _with_references(spec: Spec, old: Table, table: Table) -> Spec:
    return replace(spec, categories=tuple(_category(category, old, table) for category in spec.categories))


def _category(category: Category, old: Table, table: Table) -> Category:
    if category.reference is None or old[category.column].kind is not Kind.TEXT:
        return category
    return Category(
        category.column, table[category.column].labels.find(old[category.column].name_of(category.reference))
    )


def analysis_of(document: Document) -> Document:
    """Keep what `with_other_data` needs of a document, and let its rows go."""
    columns = tuple(column.emptied() for column in document.table.columns)
    table = Table(columns, 0, (), retired_ids=document.table.next_id)
    return replace(document, table=table, pinned=None, test=None, new_rows=None)


def is_worked_on(document: Document) -> bool:
    """Tell whether the user has chosen more than what opening the data gives."""
    has_more = (
        document.table.computed
        or document.unknowns
        or document.derived
        or document.kept
        or document.source.stacked
    )
    return bool(has_more) or document.spec != guess_spec(document.table)
