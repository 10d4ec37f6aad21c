"""These judge, by their first rows, which columns could make groups or clusters."""

import numpy as np

from ..base import limits
from ..base.arrays import Floats
from ..data.blocks import BLOCK
from ..data.column import Column, Kind
from ..data.table import Table
from .spec import Spec

_FEW_LEVELS, _ROWS_PER_LEVEL = 10, 5
_FEWEST_RUNS = 4
_MOST_COLUMNS = 100


def _first_values(table: Table, column: Column) -> Floats:
    values = column.values.read(0, min(table.size, BLOCK // 8))
    return np.asarray(values[~np.isnan(values)])


def _repeating(table: Table, spared: set[int]) -> dict[Column, int]:
    """Return the columns that look like labels, with how many different values they have."""
    found = {}
    for column in (c for c in table.columns[:_MOST_COLUMNS] if c.id not in spared):
        values = _first_values(table, column)
        count = len(np.unique(values))
        are_few = count <= min(_FEW_LEVELS, len(values) / _ROWS_PER_LEVEL)
        if count < len(values) and (are_few or (values % 1 == 0).all()):
            found[column] = count
    return found


def group_columns(table: Table, spec: Spec) -> list[Column]:
    """Return the columns to offer for groups, or none if nothing in the table is plainly a category."""
    spared = {v.column for v in (spec.response, spec.weights) if v} | {sd for _, sd in spec.sds}
    spared |= {*spec.predictor_columns} if len(spec.predictor_columns) == 1 else set()
    counts = {c: n for c, n in _repeating(table, spared).items() if n <= limits.LEVELS.most}
    is_plain = any(
        spec.is_category(table, c.id) or (1 < n <= min(_FEW_LEVELS, table.size / _ROWS_PER_LEVEL))
        for c, n in counts.items()
    )
    offered = [c for c, n in counts.items() if is_plain and (c.has_levels or 2 * n <= table.size)]
    return [c for c in table.columns if c in offered or c.id == spec.by]


def cluster_columns(table: Table, spec: Spec) -> list[Column]:
    """A large table may repeat its clusters only after many rows, so any of its labels or counts will do."""
    spared = {i for i in (spec.response and spec.response.column, spec.by) if i is not None}
    if table.size <= BLOCK // 8:
        offered = [*_repeating(table, spared)]
    else:
        candidates = (c for c in table.columns[:_MOST_COLUMNS] if c.id not in spared)
        offered = [
            c for c in candidates if c.kind is not Kind.NUMBER or (_first_values(table, c) % 1 == 0).all()
        ]
    return [c for c in table.columns if c in offered or c.id == spec.errors.clusters]


def likely_clusters(table: Table, spec: Spec) -> list[Column]:
    """Return the columns that stay the same for runs of rows, the one with the most runs first."""
    runs = {}
    for column in cluster_columns(table, spec):
        values = _first_values(table, column)
        fewest = _FEW_LEVELS if column.id in spec.predictor_columns else _FEWEST_RUNS
        if fewest <= (count := 1 + int(np.count_nonzero(np.diff(values)))) <= len(values) / 2:
            runs[column] = len(np.unique(values)) * (len(np.unique(values)) > count / 2)
    return sorted(filter(runs.get, runs), key=runs.__getitem__, reverse=True)


def usual_clusters(table: Table, spec: Spec) -> Column | None:
    """Return the likeliest, or else one that is not in the model and has the most values."""

    def merit(column: Column) -> tuple[bool, bool, int]:
        count = len(np.unique(_first_values(table, column)))
        return column.id not in spec.predictor_columns, column.has_levels, count

    others = sorted(cluster_columns(table, spec), key=merit, reverse=True)
    return next(iter([*likely_clusters(table, spec), *others]), None)


def is_one_series(table: Table, spec: Spec) -> bool:
    """Rows that start again for each subject are not one run of time."""
    steps = (np.diff(_first_values(table, table[i])) for i in spec.predictor_columns)
    return not likely_clusters(table, spec) or any((own > 0).all() or (own < 0).all() for own in steps)
