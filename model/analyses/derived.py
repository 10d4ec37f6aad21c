"""A derived value is a formula of the estimates. Its error follows from theirs by the delta method."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

import numpy as np

from ..base import distributions, limits
from ..base.errors import InputError
from ..base.formatting import listed, with_error
from ..base.languages import ENGLISH
from ..base.messages import in_english, in_language, tr
from ..base.units import split_unit
from ..data.column import Kind
from ..design.named_curves import NAMED_CURVES
from ..formulas.parse import Parameters, parse
from ..formulas.program import Program
from ..formulas.tokens import split_definition
from ..formulas.tree import Lag, Node, Parameter, Summary, Text, has, nodes_in, parameters_in
from ..formulas.write import bracketed
from ..methods.model import Model
from ..uncertainty.grouped import GroupedInference
from ..uncertainty.inference import Inference
from .result_units import estimate_units, formula_unit, shown_unit


@dataclass(frozen=True)
class Derived:
    name: str
    formula: str
    """It stays text, as it is read afresh for each model."""

    @staticmethod
    def of(text: str) -> Derived:
        """Without a name, it is called by its formula."""
        name, formula = split_definition(text)
        return Derived(" ".join((name or formula).split()), formula.strip())

    @property
    def text(self) -> str:
        return self.formula if self.name == self.formula else f"{self.name} = {self.formula}"


class DerivedValue(NamedTuple):
    name: str
    estimate: float = math.nan
    std_error: float = math.nan
    t: float = math.nan
    p: float = math.nan
    ci_low: float = math.nan
    ci_high: float = math.nan
    unit: str = ""
    problem: str = ""

    @property
    def result(self) -> str:
        """This is how a lab writes it."""
        return f"{with_error(self.estimate, self.std_error)} {self.unit}".rstrip()

    @property
    def statement(self) -> str:
        return f"{split_unit(self.name)[0]} = {self.result}"


class _Estimates(Parameters):
    def __init__(self, known: Mapping[str, Node]) -> None:
        self._known, self.names = known, [*known]

    def find(self, name: str, *, is_bare: bool) -> Node:
        if (found := self._known.get(name) or self._known.get(name.lower())) is None:
            firsts = {node: bracketed(known) for known, node in [*self._known.items()][::-1]}
            names = listed([firsts[node] for node in dict.fromkeys(self._known.values())], 12)
            raise InputError(
                tr("This model has no estimate “{name}”; it has {names}.", name=name, names=names)
            )
        return found


def names_of_estimates(fit: Model) -> dict[str, int]:
    """Return each name that a formula may use, with the place of its estimate."""
    fit, names = fit.example, dict[str, int]()
    if not fit.formula.curve:
        first = int(fit.formula.intercept)
        names |= {"slope": first} if len(fit.names) == first + 1 else {}
        names |= {"intercept": 0} if first else {}
    # A formula is saved as text, so it must mean the same in every language.
    with in_language(ENGLISH):
        for_people = fit.names
    with in_english():
        for_programs = fit.names
    return names | {name: i for spelled in (for_people, for_programs) for i, name in enumerate(spelled)}


@lru_cache(16)
def _read(
    definitions: tuple[Derived, ...], names: tuple[tuple[str, int], ...]
) -> list[tuple[Node, Program] | InputError]:
    """A formula may use the values before it. Its parameters are named by the places of their estimates."""
    known: dict[str, Node] = {name: Parameter(str(place)) for name, place in names}
    read: list[tuple[Node, Program] | InputError] = []
    for definition in definitions:
        try:
            formula = parse(definition.formula, _Estimates(known))
            if has(formula, Summary, Lag, Text) or not (used := [*map(Parameter, parameters_in(formula))]):
                raise InputError(tr("A derived value is a formula of the estimates, such as 1 / slope."))
            limits.FORMULA_LENGTH.check(sum(1 for _ in nodes_in(formula)))
        except InputError as error:
            read.append(error.with_traceback(None))
        else:
            read.append((formula, Program(formula, used, used)))
            known.setdefault(split_unit(definition.name)[0], formula)
    return read


def check_last(fit: Model, definitions: Sequence[Derived]) -> None:
    """Raise the fault in the last of these formulas, if it has one."""
    if isinstance(fault := _read((*definitions,), (*names_of_estimates(fit).items(),))[-1], InputError):
        raise fault


def derived_values(inference: Inference, definitions: Sequence[Derived]) -> list[DerivedValue]:
    """With groups, each definition gives a value for each of them, one after another."""
    if not definitions:
        return []
    if isinstance(inference, GroupedInference):
        by_level = {level: derived_values(part, definitions) for level, part in inference.parts.items()}
        return [
            values[i]._replace(name=f"{inference.fit.name_of(level)}:{values[i].name}")
            for i in range(len(definitions))
            for level, values in by_level.items()
        ]
    read = _read((*definitions,), (*names_of_estimates(inference.fit).items(),))
    return [
        DerivedValue(d.name, problem=str(found))
        if isinstance(found, InputError)
        else _value(inference, d.name, *found)
        for d, found in zip(definitions, read, strict=True)
    ]


def _value(inference: Inference, name: str, formula: Node, program: Program) -> DerivedValue:
    fit, places = inference.fit, [*map(int, parameters_in(formula))]
    *slopes, estimate = program.slopes_and_value([*fit.estimates[places]])[:, 0].tolist()
    if not math.isfinite(estimate):
        return DerivedValue(name, problem=tr("It is undefined for these estimates."))
    with np.errstate(all="ignore"):
        weights = slopes * (per_unit := np.nan_to_num(fit.per_unit[places]))
        size = float(np.abs(weights).max()) or 1
        error = (
            float(
                inference.covariance.errors_of(fit.estimate_gradients[:, places] @ (weights / size)[:, None])[
                    0
                ]
            )
            * size
        )
    t, reach = estimate / error if error > 0 else math.nan, inference.multiplier * error
    low, high = estimate - reach, estimate + reach
    if (draws := inference.covariance.draws) is not None:
        moves = fit.estimate_gradients[:, places].T @ draws * per_unit[:, None]
        with np.errstate(all="ignore"):
            low, high = np.quantile(
                program.value([*fit.estimates[places, None] + moves]), inference.tails
            ).tolist()
    units = {str(place): unit for place, unit in enumerate(estimate_units(fit))}
    unit = split_unit(name)[1] or shown_unit(formula_unit(formula, units))
    p = float(distributions.two_sided_t(t, inference.df))
    return DerivedValue(name, estimate, error, t, p, low, high, unit)


def estimates_as_results(inference: Inference) -> list[DerivedValue]:
    fit = inference.fit
    parts = zip(
        fit.names, fit.estimates.tolist(), inference.std_errors.tolist(), estimate_units(fit), strict=True
    )
    return [
        DerivedValue(name, estimate, error, unit=shown_unit(unit)) for name, estimate, error, unit in parts
    ]


def often_wanted(fit: Model) -> list[Derived]:
    """These are offered for one click."""
    formula = fit.example.formula
    if formula.curve:
        named = NAMED_CURVES.get(formula.curve.key)
        return [*starmap(Derived, named.derived.items())] if named else []
    wanted = [Derived(tr("slope"), "slope")] if formula.has_one_slope else []
    if (
        formula.is_straight_line
        and formula.intercept
        and fit.table[formula.predictor_columns[0]].kind is Kind.NUMBER
    ):
        wanted.append(Derived(tr("x-intercept"), "-intercept / slope"))
    return wanted
