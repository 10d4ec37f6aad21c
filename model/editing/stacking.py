"""Columns that stand side by side are stacked into one. A second says where each value came from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base import limits
from ..base.arrays import Array
from ..base.errors import InputError
from ..base.messages import tr
from ..base.progress import checkpoint
from ..data import computed
from ..data.column import LAYERS, NO_CODES, NO_VALUES, Cleaning, Column, Kind
from ..data.formula_inputs import with_summaries, written
from ..data.labels import Labels
from ..data.names import made_distinct, match_name
from ..data.table import NO_FLAGS, Flag, Table
from ..design.terms import Variable
from ..fitting.guess import guess_spec
from ..formulas.tree import columns_in
from ..reading.notes import missing_code_notes
from ..workspace.document import Document, Source
from . import spec_edits


def stacked_table(table: Table, column_ids: Sequence[int]) -> Table:
    """The other columns are repeated. The last two of the result are `series` and `value`."""
    parts = [table[i] for i in dict.fromkeys(column_ids)]
    _check(table, parts)
    # Deleted measurements come along, so that they are still counted and can be brought back.
    slots = np.concatenate([np.arange(*run) for run in table.runs or [(0, 0)]])
    flags = table.flags.whole(table.size)
    slots = slots[flags[slots] & (Flag.DELETED | Flag.WITHDRAWN) != Flag.DELETED]
    others = [column for column in table.columns if column not in parts]
    limits.check_table(size := len(slots) * len(parts), len(others) + 2)

    def joined(model: Column, sources: Sequence[Column], labels: Labels) -> Column:
        checkpoint()
        layers = {}
        for layer in (name for name in LAYERS if any(getattr(source, name).parts for source in sources)):
            pieces = [getattr(source, layer).whole(table.size)[slots] for source in sources]
            if layer.endswith("codes") and labels is not model.labels:
                pieces = [
                    _recoded(piece, source, labels) for piece, source in zip(pieces, sources, strict=True)
                ]
            layers[layer] = getattr(model, layer).holding(np.concatenate(pieces))
        return replace(model, labels=labels, **layers)

    taken = {column.name for column in others}
    which = np.arange(len(parts)).repeat(len(slots))
    series = Column(
        table.next_id,
        made_distinct("series", taken),
        Kind.TEXT,
        NO_VALUES.holding(which),
        NO_CODES.holding(which),
    )
    series = replace(series, labels=Labels([part.name for part in parts]), from_file=table.from_file)
    codes = dict.fromkeys(code for part in parts for code in part.cleaning.missing_codes)
    value = replace(joined(parts[0], parts, Labels()), id=series.id + 1, name=made_distinct("value", taken))
    value = replace(value, formula=None, cleaning=Cleaning((*codes,)))
    columns = (*(joined(column, [column] * len(parts), column.labels) for column in others), series, value)
    repeated = NO_FLAGS.holding(np.tile(flags[slots], len(parts))) if table.flags.parts else NO_FLAGS
    return Table(columns, size, ((0, size),), repeated, table.measured, table.next_id)


def _check(table: Table, parts: list[Column]) -> None:
    if len(parts) < 2:
        raise InputError(tr("Choose at least two columns to stack."))
    for part in parts:
        if part.kind is Kind.TEXT or part.kind is not parts[0].kind or part.value_labels:
            raise InputError(
                tr("Only columns of numbers can be stacked, and “{name}” is not one.", name=part.name)
            )
        if user := next((c for c in computed.dependents(table, part.id) if c not in parts), None):
            raise InputError(
                tr(
                    "“{name}” cannot be stacked, as “{user}” is computed from it.",
                    name=part.name,
                    user=user.name,
                )
            )
    for column in table.computed:
        if column not in parts and computed.reaches_every_row([column.formula]):
            raise InputError(
                tr("“{name}” depends on other rows; turn it into values before stacking.", name=column.name)
            )


def _recoded(codes: Array, source: Column, labels: Labels) -> Array:
    new_codes = np.array(
        [labels.code_of(text) for text in source.labels.between(0, len(source.labels))] + [-2, -1]
    )
    return np.asarray(new_codes[codes])


def stacked(document: Document, column_ids: Sequence[int], *, line_for_each: bool = False) -> Document:
    """The stacked values become the response. The rows are new ones, so this counts as other data."""
    table, spec, source = stacked_table(document.table, column_ids), document.spec, document.source
    if user := next((c for c in spec.conditions if set(column_ids).intersection(columns_in(c))), None):
        sentence = tr("The filter {condition} names a column to be stacked; remove it first.")
        raise InputError(sentence.format(condition=written(user, document.table)))
    *_, series, value = table.columns
    power = spec.response.power if spec.response and spec.response.column in column_ids else 1
    for column_id in column_ids:
        spec = spec.without_column(column_id)
    conditions = tuple(with_summaries(condition, table) for condition in spec.conditions)
    spec = guess_spec(table, replace(spec, response=Variable(value.id, power), conditions=conditions))
    if line_for_each:
        spec = spec_edits.with_groups(spec, table, series.id)
    source = replace(
        source,
        notes=missing_code_notes(table)
        + tuple(
            note
            for note in source.notes
            if note.key not in ("replicates", "missing_code") and note.column not in column_ids
        ),
        stacked=()
        if source.stacked
        else tuple(
            c.cleaning.name_in_file or c.name for c in map(document.table.by_id.__getitem__, column_ids)
        ),
        guessed=False,
        identity=object(),
    )
    kept = tuple(kept for kept in document.kept if kept.spec.columns <= table.by_id.keys())
    return replace(document, table=table, spec=spec, source=source, pinned=None, kept=kept)


def stacked_like(source: Source, table: Table) -> Table:
    """Stack other rows as a document's own were, if they have those columns."""
    columns = [match_name(table, name) for name in source.stacked]
    return stacked_table(table, [c.id for c in columns if c]) if columns and all(columns) else table
