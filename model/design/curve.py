"""A curve is a formula with parameters. It names predictors by their places in the model, from 0."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..base import limits
from ..base.errors import InputError
from ..base.formatting import listed
from ..base.lazy import lazy
from ..base.messages import tr
from ..data.column import Kind
from ..data.names import match_name
from ..data.table import Table
from ..formulas.differentiate import derivative
from ..formulas.parse import Parameters, parse
from ..formulas.program import Program
from ..formulas.tree import (
    Lag,
    Node,
    Parameter,
    Reference,
    Summary,
    Type,
    columns_in,
    has,
    parameters_in,
    substituted,
)
from ..formulas.write import Writer, bracketed

Values = tuple[tuple[str, float], ...]
_X = -1
"""Until a typed curve is given its predictors, this stands for the column that is on the x axis."""


@dataclass(frozen=True)
class Curve:
    formula: Node
    key: str = ""
    """A named curve has one."""
    starts: Values = ()
    fixed: Values = ()

    @lazy
    def parameters(self) -> list[str]:
        return parameters_in(self.formula)

    @lazy
    def inputs(self) -> list[Node]:
        return [Reference(place, Type.NUMBER) for place in range(len(columns_in(self.formula)))]

    @lazy
    def _by_kind(self) -> tuple[list[str], list[str]]:
        linear, others = list[str](), list[str]()
        for name in (name for name in self.parameters if name not in dict(self.fixed)):
            slope = derivative(self.formula, Parameter(name))
            (others if {name, *linear}.intersection(parameters_in(slope)) else linear).append(name)
        return linear, others

    @property
    def linear(self) -> list[str]:
        """Given the other parameters, these follow from a linear fit."""
        return self._by_kind[0]

    @lazy
    def free(self) -> list[str]:
        """These are the parameters to be fitted, with the linear ones first."""
        return [name for names in self._by_kind for name in names]

    @lazy
    def program(self) -> Program:
        """It takes the predictors, the free parameters and the fixed ones, and has slopes by the free."""
        return self._program(self.free)

    @lazy
    def linear_program(self) -> Program:
        return self._program(self.linear)

    def _program(self, varied: list[str]) -> Program:
        parameters = map(Parameter, (*self.free, *dict(self.fixed)))
        return Program(self.formula, [*self.inputs, *parameters], [*map(Parameter, varied)])

    def with_values(self, starts: Mapping[str, float], fixed: Mapping[str, float]) -> Curve:
        if unknown := next((name for name in (*starts, *fixed) if name not in self.parameters), None):
            sentence = tr("The curve has no parameter “{name}”; it has {names}.")
            raise InputError(sentence.format(name=unknown, names=listed(self.parameters, 12)))
        if len(fixed) == len(self.parameters):
            raise InputError(tr("Every parameter is fixed; leave one free to fit."))
        free = tuple((name, value) for name, value in starts.items() if name not in fixed)
        return replace(self, starts=free, fixed=tuple(fixed.items()))

    def named(self, free_values: list[float]) -> dict[str, float]:
        return dict(zip(self.free, free_values, strict=True)) | dict(self.fixed)

    def written(self, predictor: Callable[[int], str]) -> str:
        return Writer(predictor)(self.formula)


class _Columns(Parameters):
    """A bare name must be a column's to the letter, so that k can be a parameter beside a column K."""

    def __init__(self, table: Table, response: int | None) -> None:
        self._table, self._response = table, response
        self.names = [column.name for column in table.columns]

    def find(self, name: str, *, is_bare: bool) -> Node | None:
        column = self._table.named(name) if is_bare else match_name(self._table, name)
        if column is None:
            return (Reference(_X, Type.NUMBER) if name == "x" else Parameter(name)) if is_bare else None
        if column.id == self._response:
            raise InputError(tr("“{name}” is the response; give the parameter another name.", name=name))
        if column.kind is Kind.TEXT:
            raise InputError(tr("“{name}” holds text, and a curve needs numbers.", name=name))
        return Reference(column.id, Type.NUMBER)


def typed_curve(
    text: str, table: Table, response: int | None, x: int | None
) -> tuple[Curve, list[int | None]]:
    """Return the curve and the columns of its predictors. Unless a column is called so, x stands for `x`."""
    sides = ["y", *([] if response is None else [table[response].name, bracketed(table[response].name)])]
    left_side = rf"^\s*(?:{'|'.join(map(re.escape, sides))})\s*="
    formula = parse(re.sub(left_side, lambda found: " " * len(found[0]), text), _Columns(table, response))
    named = {Reference(i, Type.NUMBER): x if i == _X else i for i in columns_in(formula)}
    columns = [*dict.fromkeys(named.values())]
    places: dict[Node, Node] = {old: Reference(columns.index(i), Type.NUMBER) for old, i in named.items()}
    return _checked(substituted(formula, places)), columns


class _Places(Parameters):
    def __init__(self, predictors: Sequence[str]) -> None:
        self._predictors = predictors

    def find(self, name: str, *, is_bare: bool) -> Node | None:
        if name in self._predictors:
            return Reference(self._predictors.index(name), Type.NUMBER)
        return Parameter(name)


def curve_of(text: str, predictors: Sequence[str], key: str = "") -> Curve:
    """Read a curve that the program wrote, in which the predictors have these names."""
    return replace(_checked(parse(text, _Places(predictors), is_typed=False)), key=key)


def _checked(formula: Node) -> Curve:
    if has(formula, Summary, Lag):
        raise InputError(tr("A curve cannot use mean, sd or lag; compute a column with them first."))
    if formula.type is not Type.NUMBER:
        raise InputError(tr("A curve must give a number, as a * exp(k * x) does."))
    if not columns_in(formula):
        raise InputError(tr("The curve must use x, or the name of a column."))
    if not (names := parameters_in(formula)):
        raise InputError(tr("The curve has nothing to fit. A name that is not a column is a parameter."))
    limits.PARAMETERS.check(len(names))
    return Curve(formula)
