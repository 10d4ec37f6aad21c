"""The fits of all groups act as one model, which hands each row to the fit of its level."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ...base.arrays import Array, Floats, Ints, Mask
from ...base.errors import InputError
from ...base.lazy import lazy
from ...base.messages import joined, tr
from ...data.column import Column
from ...data.table import Table
from ...design.design import Design
from ...design.rows import Frame, Rows
from ...formulas.tree import Node
from ..linear import as_linear
from ..model import HasInfluence, Misses, Model
from .stack import Stack

F = TypeVar("F", bound=Frame)
_MOST_EQUATIONS = 4


@dataclass(frozen=True, eq=False)
class Group:
    level: float
    slots: Ints
    """These are where the rows of its table stand in the whole one."""
    table: Table
    design: Design | None = None
    fit: Model | None = None
    problem: str = ""
    is_rough: bool = False

    @lazy
    def weight_and_mean(self) -> tuple[float, float]:
        """These are the sum of the weights, and the mean of the response."""
        assert self.fit
        fit, response = self.fit, self.fit.formula.response
        if fit.formula.weights is None:
            return fit.n, fit.survey.mean(response)
        weight, total, centre = 0.0, 0.0, fit.survey.mean(response)
        for rows in fit.design.used_rows():
            weights = np.asarray(fit.weights(rows))
            weight, total = weight + weights.sum(), total + weights @ (rows[response] - centre)
        return weight * fit.basis.weight_scale.unit, centre + total / weight


@dataclass(frozen=True, eq=False)
class GroupedFit(Model):
    """Its design lacks the rows of groups that have no fit. Its method is that of each group."""

    whole: Design
    groups: tuple[Group, ...]
    fit_again: Callable[[Design], Model]

    @lazy
    def fits(self) -> dict[float, Model]:
        return {group.level: group.fit for group in self.groups if group.fit}

    @property
    def example(self) -> Model:
        return next(iter(self.fits.values()))

    @property
    def has_shares(self) -> bool:  # type: ignore[override]
        return self.example.has_shares

    @property
    def has_chi_squared(self) -> bool:  # type: ignore[override]
        return self.example.has_chi_squared

    @property
    def has_errors(self) -> bool:  # type: ignore[override]
        return self.example.has_errors

    @property
    def has_shortcuts(self) -> bool:
        return self.example.has_shortcuts

    @property
    def is_tuned(self) -> bool:
        return self.example.is_tuned

    @property
    def column(self) -> Column:
        assert self.formula.by is not None
        return self.table[self.formula.by]

    def name_of(self, level: float) -> str:
        return f"{self.column.name}[{self.column.name_of(level)}]"

    @property
    def names(self) -> list[str]:
        return [f"{self.name_of(level)}:{name}" for level, fit in self.fits.items() for name in fit.names]

    @lazy
    def estimates(self) -> Floats:
        return np.concatenate([fit.estimates for fit in self.fits.values()])

    @lazy
    def rank(self) -> int:
        return sum(fit.rank for fit in self.fits.values())

    def split(self, frame: F) -> Iterator[tuple[float, Mask, F]]:
        """Go through the levels that have a fit and some of these rows."""
        levels = frame.columns[self.column.id]
        present = self.fits.keys() & levels.tolist() if len(frame) < len(self.fits) else self.fits
        for level in present:
            if (own := levels == level).any():
                yield level, own, frame.only(own)  # type: ignore[misc]

    def _gathered(self, frame: F, work: Callable[[Model, F], Array | None], blank: float = np.nan) -> Floats:
        values = np.full(len(frame), blank)
        for level, own, part in self.split(frame):
            values[own] = work(self.fits[level], part)
        return values

    @lazy
    def _stack(self) -> Stack | None:
        return Stack.of(self.fits)

    def scaled_values(self, frame: Frame) -> Floats:
        if self._stack:
            return self._stack.at(frame, frame.columns[self.column.id], residuals=False) / self.unit
        return self._gathered(frame, lambda fit, part: fit.values_scaled_as(self, part))

    @lazy
    def _nearly_exact(self) -> list[float]:
        return [level for level, fit in self.fits.items() if not as_linear(fit).has_plain_residuals]

    def scaled_residuals(self, rows: Rows) -> Floats:
        if self._stack:
            residuals = (
                self._stack.at(rows, levels := rows.columns[self.column.id], residuals=True) / self.unit
            )
            for level in self._nearly_exact:
                if (own := levels == level).any():
                    fit = self.fits[level]
                    residuals[own] = fit.scaled_residuals(rows.only(own)) * (fit.unit / self.unit)
            return residuals
        return self._gathered(rows, lambda fit, part: fit.scaled_residuals(part) * (fit.unit / self.unit))

    def weights(self, rows: Rows) -> Floats | None:
        if self.formula.x_sd is None:
            return super().weights(rows)
        return self._gathered(
            rows, lambda fit, part: np.asarray(fit.weights(part)) * self.weight_unit_of(fit)
        )

    def shares(self, rows: Rows) -> Floats:
        return self._gathered(rows, lambda fit, part: fit.shares(part), 1.0)

    def breaks_a_tie(self, frame: Frame) -> Mask:
        return self._gathered(frame, lambda fit, part: fit.breaks_a_tie(part), 0.0) > 0

    def _places(self, count: Callable[[Model], int]) -> dict[float, slice]:
        ends = np.cumsum([0, *map(count, self.fits.values())]).tolist()
        return dict(zip(self.fits, map(slice, ends, ends[1:]), strict=True))

    @lazy
    def effect_places(self) -> dict[float, slice]:
        return self._places(lambda fit: fit.rank)

    @lazy
    def estimate_places(self) -> dict[float, slice]:
        return self._places(lambda fit: len(fit.estimates))

    def gradients(self, frame: Frame) -> Floats:
        gradients = np.zeros((self.rank, len(frame)))
        for level, own, part in self.split(frame):
            fit = self.fits[level]
            gradients[self.effect_places[level], own] = fit.gradients(part) / math.sqrt(
                self.weight_unit_of(fit)
            )
        return gradients

    @lazy
    def estimate_gradients(self) -> Floats:
        gradients = np.zeros((self.rank, len(self.estimates)))
        for level, fit in self.fits.items():
            factor = self.unit / fit.unit / math.sqrt(self.weight_unit_of(fit))
            gradients[self.effect_places[level], self.estimate_places[level]] = (
                factor * fit.estimate_gradients
            )
        return gradients

    def in_user_units(self, scaled: Floats) -> Floats:
        places = self.estimate_places
        return np.concatenate([fit.in_user_units(scaled[places[level]]) for level, fit in self.fits.items()])

    def equations(self, most_terms: int | None = None) -> list[str]:
        is_cut = most_terms is not None and len(self.fits) > max(most_terms, _MOST_EQUATIONS)
        shown = [*self.fits.items()][: most_terms if is_cut else None]
        lines = [f"{self.column.name_of(level)}: {fit.equation(most_terms)}" for level, fit in shown]
        return [*lines, "…"] if is_cut else lines

    def equation(self, most_terms: int | None = None) -> str:
        return "; ".join(self.equations(most_terms))

    def expression(self) -> Node:
        raise InputError(tr("This needs one fit for all the rows, and not one for each group."))

    def said_once(self, notes: Mapping[float, list[str]]) -> list[str]:
        """What all groups have to say is said once, and the rest under each group's name."""
        shared = [note for note in next(iter(notes.values())) if all(note in own for own in notes.values())]
        return shared + [
            joined(": ", [self.name_of(level), n])
            for level, own in notes.items()
            for n in own
            if n not in shared
        ]

    @property
    def notes(self) -> list[str]:
        sentence = tr("{group} has no fit. {problem}")
        unfitted = [
            sentence.format(group=self.name_of(g.level), problem=g.problem) for g in self.groups if not g.fit
        ]
        return unfitted + self.said_once({level: fit.notes for level, fit in self.fits.items()})

    @property
    def why_undefined(self) -> str:
        return super().why_undefined if self.has_errors else self.example.why_undefined

    def refitted(self, design: Design) -> Model:
        return self.fit_again(design)

    def cross_validated(self, fold_by_slot: Array, folds: int) -> Misses:
        for group in self.groups:
            if group.fit:
                yield from group.fit.cross_validated(fold_by_slot[group.slots], folds)


class GroupedSquares(GroupedFit, HasInfluence):  # type: ignore[override]
    """Separate least-squares fits are also the best fit of all rows, whose diagnostics they share."""
