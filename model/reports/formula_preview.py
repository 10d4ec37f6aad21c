"""These say what a formula would give, while it is still being typed."""

import math

import numpy as np

from ..base.formatting import DASH, date_text, short
from ..base.messages import tr, trn
from ..data import computed
from ..data.column import TRUTH_LABELS
from ..data.formula_inputs import TableRows, with_summaries
from ..data.labels import Labels
from ..data.table import Table
from ..formulas.evaluate import evaluate
from ..formulas.tree import Node, Type

_SHOWN = 6


def first_values(formula: Node, table: Table) -> str:
    """The first gap among them comes with its reason."""
    if not table.order.count:
        return ""
    formula, labels = with_summaries(formula, table), Labels()
    slots = table.order.slots_at(np.arange(min(table.order.count, _SHOWN)))
    values = evaluate(formula, TableRows(table, slots), labels.code_of)

    def spelled(value: float) -> str:
        if math.isnan(value):
            return DASH
        if formula.type is Type.TEXT:
            return labels[int(value)]
        if formula.type is Type.TRUTH:
            return TRUTH_LABELS[value]
        return date_text(value) if formula.type is Type.DATE else short(value, 6)

    shown = "   ".join(map(spelled, values.tolist()))
    if not np.isnan(values).any():
        return tr("First values:   {values}", values=shown)
    gap = int(np.isnan(values).argmax())
    reason = computed.why_gap(table, formula, int(slots[gap]))
    return tr("First values:   {values}   (Row {row}: {reason})", values=shown, row=gap + 1, reason=reason)


def rows_kept(condition: Node, table: Table) -> str:
    condition = with_summaries(condition, table)
    holds = [evaluate(condition, TableRows(table, index)) == 1 for index in table.blocks]
    kept = int(np.count_nonzero(np.concatenate([np.empty(0, bool), *holds]) & table.live()))
    return trn(
        "It holds in {kept:,} of {count} row.",
        "It holds in {kept:,} of {count:,} rows.",
        table.order.count,
        kept=kept,
    )
