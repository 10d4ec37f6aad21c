"""Each group's rows are copied into a table of their own. An edit refits only the groups that it touches."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from ...base import limits
from ...base.arrays import NO_SLOTS, Ints, ratio
from ...base.errors import InputError
from ...base.progress import checkpoint
from ...data.blocks import differ, take_from
from ...data.table import Flag, Table
from ...design.design import Design
from ...design.effort import CALL, Effort
from ...design.excerpts import table_of, used_slots
from ...design.rows import Rows
from ..model import HasInfluence, Method, Model
from .fit import Group, GroupedFit, GroupedSquares

_CALLS_PER_GROUP = 20


def fit_each(
    design: Design, method: Method, previous: Model | None, effort: Effort, like: Mapping[float, Model] = {}
) -> GroupedFit:
    """For a fold or a resample, `like` has the fits that each group starts from."""
    basis, formula = design.basis, design.formula
    assert formula.by is not None
    count = len(formula.curve.parameters) if formula.curve else len(basis.regressors)
    limits.COEFFICIENTS.check(count * len(basis.levels[formula.by]))
    known = previous if isinstance(previous, GroupedFit) else None
    earlier = {group.level: group for group in known.groups} if known else {}
    groups: list[Group] = []
    for group in (known and _edited(design, known, effort)) or _split(design, effort):
        checkpoint(len(groups) / len(basis.levels[formula.by]))
        last = earlier.get(group.level)
        if (
            group is not last
            or not known
            or known.method != method
            or (group.is_rough and not effort.in_gesture)
        ):
            start = last.fit if last else None
            fit = partial(method.fit, previous=start, effort=effort)
            groups.append(
                _fitted(group, design, like[group.level].refitted if group.level in like else fit, effort)
            )
        else:
            groups.append(group)
    effort.cut_corners = any(group.is_rough for group in groups)
    return _together(design, method, groups)


def _split(design: Design, effort: Effort) -> list[Group]:
    table, formula, slots = design.table, design.formula, used_slots(design)
    assert formula.by is not None
    levels, columns = design.basis.levels[formula.by], formula.for_one_group.columns
    effort.spend(10 * design.work + _CALLS_PER_GROUP * CALL * len(levels))
    keys = np.sort(levels)
    which = keys.searchsorted(table[formula.by].values.take(slots)).astype(np.uint8)
    order, ends = which.argsort(kind="stable"), np.bincount(which).cumsum()[:-1]
    values = [np.split(own[order], ends) for own in take_from([table[i].values for i in columns], slots)]
    groups = {
        level: Group(level, own, table_of(table, dict(zip(columns, parts, strict=True))))
        for level, own, *parts in zip(keys.tolist(), np.split(slots[order], ends), *values, strict=True)
    }
    return [groups[level] for level in levels]


def _edited(design: Design, known: GroupedFit, effort: Effort) -> list[Group] | None:
    """Carry new values over into the groups' tables, or return None if other things have changed too."""
    table, old, formula, by = design.table, known.whole.table, design.formula, known.column.id
    if table.runs != old.runs or _looks(table, formula.columns) != _looks(old, formula.columns):
        return None
    parts = [NO_SLOTS]
    for index in formula.changed_blocks(table, old):
        effort.spend(2 * table.block_length(index) * len(formula.columns))
        now, before = Rows.of_block(table, formula, index), Rows.of_block(old, formula, index)
        if (now.is_used != before.is_used).any() or differ(now.columns[by], before.columns[by]).any():
            return None
        changes = np.any([differ(now.columns[i], before.columns[i]) for i in formula.columns], axis=0)
        parts.append(now.slots[changes & now.is_used])
    slots = np.sort(np.concatenate(parts))
    levels = table[by].values.take(slots)
    touched = {*np.unique(levels).tolist()}
    return [
        _with_values(g, table, slots[levels == g.level]) if g.level in touched else g for g in known.groups
    ]


def _looks(table: Table, columns: tuple[int, ...]) -> list[object]:
    return [(c.name, c.kind, id(c.labels), c.value_labels) for c in map(table.by_id.__getitem__, columns)]


def _with_values(group: Group, source: Table, slots: Ints) -> Group:
    if len(source.runs) == 1:
        places = group.slots.searchsorted(slots)
    else:
        places = np.flatnonzero(np.isin(group.slots, slots))
    columns = tuple(
        replace(column, values=column.values.put(places, source[column.id].values.take(group.slots[places])))
        for column in group.table.columns
    )
    return replace(group, table=replace(group.table, columns=columns))


def _fitted(group: Group, whole: Design, fitting: Callable[[Design], Model], effort: Effort) -> Group:
    design, effort.cut_corners = (
        Design.of(group.table, whole.formula.for_one_group, group.design, effort),
        False,
    )
    try:
        fit = fitting(design)
    except InputError as problem:
        return Group(group.level, group.slots, group.table, design, problem=str(problem))
    return Group(group.level, group.slots, group.table, design, fit, is_rough=effort.cut_corners)


def _together(whole: Design, method: Method, groups: list[Group]) -> GroupedFit:
    """The response is not centred, as a common centre would cost a group of small values its digits."""
    fits, scale = [group.fit for group in groups if group.fit], whole.basis.response_scale
    basis = whole.basis.rescaled({whole.formula.response: replace(scale, centre=0.0)})
    if not fits:
        raise InputError(groups[0].problem)
    unfitted = [group.slots for group in groups if not group.fit]
    design = whole.without(np.sort(np.concatenate(unfitted)), Flag.UNFITTED) if unfitted else whole
    unit, weight_unit = basis.response_scale.unit, basis.weight_scale.unit
    factors = np.array([fit.basis.weight_scale.unit / weight_unit * (fit.unit / unit) ** 2 for fit in fits])
    sse, explained = (factors @ [(fit.sse, fit.explained) for fit in fits]).tolist()
    if whole.formula.intercept:
        weights, means = np.transpose([_weight_and_mean(group, whole) for group in groups if group.fit])
        explained += float(weights @ (means - np.average(means, weights=weights)) ** 2)
    dfs = np.array([fit.df_residual for fit in fits])
    noise = math.sqrt(
        ratio(float((factors * dfs) @ np.nan_to_num([fit.noise**2 for fit in fits])), int(dfs.sum()))
    )
    kind = GroupedSquares if isinstance(fits[0], HasInfluence) else GroupedFit
    like = {group.level: group.fit for group in groups if group.fit}
    again = partial(fit_each, method=method, previous=None, effort=Effort(), like=like)
    return kind(method, design, basis, sse, explained, noise, noise, whole, (*groups,), again)


def _weight_and_mean(group: Group, whole: Design) -> tuple[float, float]:
    """Both are scaled as the whole is."""
    weight, mean = group.weight_and_mean
    return weight / whole.basis.weight_scale.unit, float(whole.basis.response_scale.plain(np.array(mean)))
