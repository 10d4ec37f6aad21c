"""A formula is evaluated on whole arrays of rows. A gap gives a gap, and so does what is undefined."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ..base.arrays import Floats
from .functions import FUNCTIONS
from .tree import Call, Lag, Node, Number, Parameter, Reference, Summary, Text, Type, children

Numbering = Callable[[str], float]
"""This gives each text a number, by which it is stored or compared."""


class Inputs(Protocol):
    """These are the rows that a formula is evaluated on."""

    def __len__(self) -> int: ...

    def values(self, column: int) -> Floats:
        """A text column gives the codes of its labels."""

    def label(self, column: int, code: int) -> str: ...

    def code(self, column: int, label: str) -> int | None: ...

    def earlier(self, rows: int) -> tuple[Inputs, Any]:
        """Return the rows that come so many before these, and a mask of those that exist."""


def evaluate(node: Node, inputs: Inputs, numbering: Numbering | None = None) -> Floats:
    """Return a value for each row. The caller must not write to them."""
    with np.errstate(all="ignore"):
        values = np.asarray(_value(node, inputs, numbering or _fresh_numbering()), float)
    return values if values.ndim else np.full(len(inputs), values)


def _fresh_numbering() -> Numbering:
    numbers: dict[str, int] = {}
    return lambda text: numbers.setdefault(text, len(numbers))


def _value(node: Node, inputs: Inputs, numbering: Numbering) -> Any:
    match node:
        case Number() | Summary():
            return np.float64(np.nan if node.value is None else node.value)
        case Text():
            return np.float64(numbering(node.text) if node.text else np.nan)
        case Reference(column, Type.TEXT):
            codes, places = np.unique(inputs.values(column), return_inverse=True)
            numbers = [
                code if np.isnan(code) else numbering(inputs.label(column, int(code))) for code in codes
            ]
            return np.array(numbers, float)[places]
        case Reference():
            return inputs.values(node.column)
        case Parameter():
            return np.float64(np.nan)
        case Lag():
            earlier, exists = inputs.earlier(node.rows)
            return np.where(exists, _value(node.operand, earlier, numbering), np.nan)
        case Call():
            return _result(node, _arguments(node, inputs, numbering))


def _arguments(call: Call, inputs: Inputs, numbering: Numbering) -> list[Any]:
    match call.arguments:
        case (Reference(column, Type.TEXT), Text(text)) | (Text(text), Reference(column, Type.TEXT)):
            code = inputs.code(column, text)  # This spares looking at each label.
            return [inputs.values(column), np.float64(-1 if code is None else code)]
    if call.type is Type.TRUTH and call.arguments[0].type is Type.TEXT:
        numbering = _fresh_numbering()
    return [_value(argument, inputs, numbering) for argument in call.arguments]


def _result(call: Call, arguments: list[Any]) -> Any:
    function = FUNCTIONS[call.name]
    result = function.compute(*arguments)
    if function.heals_gaps:
        result = np.where(np.isnan(arguments[0]) | np.isnan(arguments[1]), np.nan, result)
    infinite = np.isinf(result)
    return np.where(infinite, np.nan, result) if infinite.any() else result


def cause_of_gap(node: Node, row: Inputs) -> Node:
    """For one row without a value, return the innermost part of the formula that lacks it."""
    parts = () if isinstance(node, Summary | Lag) else children(node)
    if isinstance(node, Call) and node.name == "if":
        parts = (parts[0], parts[1 if evaluate(parts[0], row)[0] == 1 else 2])
    lacking = next((part for part in parts if np.isnan(evaluate(part, row)[0])), None)
    return node if lacking is None else cause_of_gap(lacking, row)
