"""A first choice of response and predictor for a table that has just been opened."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..data.blocks import BLOCK
from ..data.column import NO_TEXT, Column, Kind
from ..data.table import Table
from .spec import Spec, Variable

_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|code|zip)$|^id[\W_])|[a-z]I[Dd]$")
_COUNTER_NAME = re.compile(
    r"(?i)^(|#|n[or]?\.?|num|number|i|idx|index|id|obs|row.*|unnamed.*|\.\.\.1|column 1)$"
)
_YEAR_NAME = re.compile(r"(?i)(^|[\W_])(year|yr|jahr|année|año|anno|ano)($|[\W_])")


def guess_spec(table: Table, spec: Spec | None = None) -> Spec:
    """Fill whichever of the two roles `spec` leaves open."""
    spec = spec or Spec()
    taken = {*spec.predictor_columns, *(v.column for v in (spec.response, spec.weights) if v)}
    free = [c for c in table.columns if c.kind is not Kind.TEXT and c.id not in taken]
    x = None if spec.terms else _called("x", free)
    y = None if spec.response else _called("y", free)
    if not spec.response and not y:
        choices = [column for column in reversed(free) if column is not x]
        y = _best(table, choices, (_is_empty, _is_date, _is_sparse, _is_counter, _is_id, _is_year))
    if not spec.terms and not x:
        choices = [column for column in free if column is not y]
        x = _best(table, choices, (_is_empty, _is_sparse, _is_counter, _is_id))
    return replace(
        spec,
        response=Variable(y.id) if y else spec.response,
        terms=((Variable(x.id),),) if x else spec.terms,
    )


def is_obvious(table: Table, spec: Spec) -> bool:
    """Whether the columns' own names chose their roles."""
    columns = [spec.response.column if spec.response else None, *spec.predictor_columns]
    return [table[i].name.lower() for i in columns if i is not None] == ["y", "x"]


def _called(name: str, columns: list[Column]) -> Column | None:
    return next((column for column in columns if column.name.lower() == name), None)


def _best(
    table: Table, choices: list[Column], faults: Collection[Callable[[Column, Floats], bool]]
) -> Column | None:
    """The first column without a fault, or else the one whose faults are the mildest."""
    judged = []
    for column in choices:
        values = column.values.read(0, min(table.size, BLOCK))
        judged.append([fault(column, values) for fault in faults])
        if not any(judged[-1]):
            break
    return choices[judged.index(min(judged))] if choices else None


def _is_empty(column: Column, _values: Floats) -> bool:
    return all(np.isnan(part).all() for _, part in column.values.stored())


def _is_sparse(_column: Column, values: Floats) -> bool:
    return bool(np.count_nonzero(~np.isnan(values)) < 0.1 * len(values))


def _is_date(column: Column, _values: Floats) -> bool:
    return column.kind is Kind.DATE


def _is_counter(column: Column, values: Floats) -> bool:
    """Doses and times also run 1, 2, 3, so the name has to agree."""
    counts = len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) >= 1).all())
    return counts and bool(_COUNTER_NAME.match(column.name)) and bool((values % 1 == 0).all())


def _is_id(column: Column, values: Floats) -> bool:
    spelled = (column.codes.read(0, len(values)) != NO_TEXT) & ~np.isnan(values)
    padded = spelled.any() and column.text(int(spelled.argmax())).isdigit()
    return bool(padded or _ID_NAME.search(column.name))


def _is_year(column: Column, _values: Floats) -> bool:
    return bool(_YEAR_NAME.search(column.name))
