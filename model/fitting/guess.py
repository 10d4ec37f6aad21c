"""This makes a first choice of response and predictor for a table that has just been opened."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from ..base import limits
from ..base.arrays import Floats
from ..data.blocks import BLOCK
from ..data.column import NO_TEXT, Column, Kind, Notation
from ..data.table import Table
from ..design.terms import Variable
from .spec import Spec
from .uncertainties import is_named_as_uncertainty

_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|code|zip)$|^id[\W_])|[a-z]I[Dd]$|[编編学學代][号號码碼]$")
_INDEX_NAME = re.compile(r"(?i)__index_level_\d+__|unnamed: 0(\.\d)?|level_0|row_?(names?|id|nr|index)")
_COUNTER_NAME = re.compile(
    r"(?i)(|#|n[or]?\.?|n°|num|number|i|idx|index|id|obs|row.*|unnamed.*|\.\.\.1|column 1|s\.? ?no\.?"
    r"|序号|编号|番号"
    r"|(trial|run|sample|rep|replicate|case|record|point|item|reading|measurement|observation|subject)s?"
    r"|.*[\s_.](#|n[or]\.?|num|number|index))"
)
_YEAR_NAME = re.compile(r"(?i)(^|[\W_])(year|yr|jahr|année|año|anno|ano)($|[\W_])")
_TIME_NAME = re.compile(r"(?i)(t|time|zeit|temps|tiempo|tempo|elapsed|时间|時間)\s*([(\[/].*|_\w{1,3})?")
_X_NAME = re.compile(r"(?i)x\s*([(\[/].*)?")
_REPEATED = re.compile(r" \([2-9]\)$")
_UNNAMED = re.compile(r"Column \d+")


def guess_spec(table: Table, spec: Spec | None = None, spared: Collection[int] = ()) -> Spec:
    """Fill whichever of the two roles `spec` leaves open."""
    spec = spec or Spec()
    taken = {
        *spared,
        *(sd for _, sd in spec.sds),
        *spec.predictor_columns,
        spec.by,
        spec.errors.clusters,
        *(v.column for v in (spec.response, spec.weights) if v),
    }
    free = [c for c in table.columns if c.kind is not Kind.TEXT and c.id not in taken]
    x = None if spec.terms else _called("x", free)
    y = None if spec.response else _called("y", free)
    if not (spec.terms or spec.response or y):
        time, place = (
            next((c for c in free if name.fullmatch(c.name)), None) for name in (_TIME_NAME, _X_NAME)
        )
        x, y = (time, place) if time and place else (x, y)
    unfit = (_is_empty, _is_constant, _is_beside_the_table, _is_index, _is_uncertainty, _is_namesake)
    if not spec.response and not y:
        choices = [column for column in reversed(free) if column is not x]
        y = _best(table, choices, (*unfit, _is_date, _is_counter, _is_id, _is_year, _is_time, _has_levels))
    if not spec.terms and not x:
        choices = [column for column in free if column is not y]
        x = _best(table, choices, (*unfit, _is_counter, _is_id, _has_levels))
    return replace(
        spec,
        response=Variable(y.id) if y else spec.response,
        terms=((Variable(x.id),),) if x else spec.terms,
    )


def could_predict(table: Table, column: Column) -> bool:
    """IDs, row numbers and empty columns could not, nor could text that is different in most rows."""
    values = column.values.read(0, min(table.size, BLOCK))
    if column.kind is Kind.TEXT:
        known = values[~np.isnan(values)]
        if len(np.unique(known)) > min(len(known) / 2, limits.LEVELS.most):
            return False
    return not any(fault(column, values) for fault in (_is_empty, _is_index, _is_counter, _is_id))


def is_obvious(table: Table, spec: Spec) -> bool:
    """Tell whether the columns' own names chose their roles."""
    columns = [spec.response.column if spec.response else None, *spec.predictor_columns]
    return [table[i].name.lower() for i in columns if i is not None] == ["y", "x"]


def _called(name: str, columns: list[Column]) -> Column | None:
    return next((column for column in columns if column.name.lower() == name), None)


def _best(
    table: Table, choices: list[Column], faults: Collection[Callable[[Column, Floats], bool]]
) -> Column | None:
    """Return the first column without a fault, or else the one whose faults are the mildest."""
    judged = []
    for column in choices:
        values = column.values.read(0, min(table.size, BLOCK))
        judged.append([fault(column, values) for fault in faults])
        if not any(judged[-1]):
            break
    return choices[judged.index(min(judged))] if choices else None


def _is_empty(column: Column, _values: Floats) -> bool:
    return column.has_no_values


def _is_constant(column: Column, values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return len(known) > 1 and all(
        not ((part < known[0]) | (part > known[0])).any() for _, part in column.values.stored()
    )


def _is_beside_the_table(column: Column, values: Floats) -> bool:
    """Notes and results that were typed next to the data fill few rows, and often have no name."""
    least = 0.6 if _UNNAMED.fullmatch(column.name) else 0.1
    count = np.count_nonzero(~np.isnan(values))
    return bool(count < least * len(values) or count < min(3, len(values) / 2))


def _is_index(column: Column, _values: Floats) -> bool:
    return bool(_INDEX_NAME.fullmatch(column.name))


def _is_namesake(column: Column, _values: Floats) -> bool:
    """A repeated name belongs to a second run, or to the flags of the first."""
    return bool(_REPEATED.search(column.name))


def _is_uncertainty(column: Column, values: Floats) -> bool:
    return is_named_as_uncertainty(column) and not (values < 0).any()


def _is_time(column: Column, values: Floats) -> bool:
    """A time that rises in even steps is a clock, and not something that was measured."""
    is_named = column.notation is Notation.DURATION or bool(_TIME_NAME.fullmatch(column.name))
    steps = np.diff(values)
    return is_named and len(steps) > 1 and steps[0] > 0 and bool(np.allclose(steps, steps[0], rtol=0.01))


def _has_levels(column: Column, _values: Floats) -> bool:
    return column.has_levels


def _is_date(column: Column, _values: Floats) -> bool:
    return column.kind is Kind.DATE


def _is_counter(column: Column, values: Floats) -> bool:
    """Doses and times also run 1, 2, 3, so the name has to agree."""
    counts = len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) >= 1).all())
    return counts and bool(_COUNTER_NAME.fullmatch(column.name)) and bool((values % 1 == 0).all())


def _is_id(column: Column, values: Floats) -> bool:
    spelled = (column.codes.read(0, len(values)) != NO_TEXT) & ~np.isnan(values)
    padded = spelled.any() and column.text(int(spelled.argmax())).isdigit()
    return bool(padded or _ID_NAME.search(column.name))


def _is_year(column: Column, _values: Floats) -> bool:
    return bool(_YEAR_NAME.search(column.name))
