"""A formula of one column is solved for that column by undoing its steps, the last one first."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..base.arrays import Floats
from .evaluate import Inputs, evaluate
from .tree import Call, Node, Reference, columns_in


def _root(wanted: Floats, power: Floats, present: Floats) -> Floats:
    """An even power has two roots, and the one on the present side of 0 is taken."""
    size = np.abs(wanted) ** (1 / power)
    side = np.where((power % 2 == 0) & (present < 0), -1, 1)
    return np.asarray(
        np.where(power % 2 == 1, np.sign(wanted) * size, np.where(wanted < 0, np.nan, side * size))
    )


def _within(low: float, high: float, undo: Callable[..., Any]) -> Callable[..., Any]:
    return lambda wanted, _: np.where((wanted >= low) & (wanted <= high), undo(wanted), np.nan)


# Each is given the wanted result, the other argument if there is one, and the present value of the unknown.
_UNDO: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 0): lambda wanted, other, _: wanted - other,
    ("+", 1): lambda wanted, other, _: wanted - other,
    ("-", 0): lambda wanted, other, _: wanted + other,
    ("-", 1): lambda wanted, other, _: other - wanted,
    ("*", 0): lambda wanted, other, _: wanted / other,
    ("*", 1): lambda wanted, other, _: wanted / other,
    ("/", 0): lambda wanted, other, _: wanted * other,
    ("/", 1): lambda wanted, other, _: other / wanted,
    ("^", 0): _root,
    ("^", 1): lambda wanted, base, _: np.log(wanted) / np.log(base),
    ("negative", 0): lambda wanted, _: -wanted,
    ("exp", 0): lambda wanted, _: np.log(wanted),
    ("ln", 0): lambda wanted, _: np.exp(wanted),
    ("log", 0): lambda wanted, _: np.exp(wanted),
    ("log10", 0): lambda wanted, _: 10**wanted,
    ("log2", 0): lambda wanted, _: 2**wanted,
    ("sqrt", 0): _within(0, np.inf, np.square),
    ("abs", 0): lambda wanted, present: np.where(wanted < 0, np.nan, np.where(present < 0, -wanted, wanted)),
    ("sin", 0): lambda wanted, present: _turn(present, 0, np.arcsin(wanted)),
    ("cos", 0): lambda wanted, present: _turn(present, np.pi / 2, -np.arcsin(wanted)),
    ("tan", 0): lambda wanted, present: np.arctan(wanted) + np.pi * np.rint(np.nan_to_num(present) / np.pi),
    ("asin", 0): _within(-np.pi / 2, np.pi / 2, np.sin),
    ("acos", 0): _within(0, np.pi, np.cos),
    ("atan", 0): _within(-np.pi / 2, np.pi / 2, np.tan),
}


def _turn(present: Floats, centre: float, angle: Floats) -> Floats:
    """Stay on the half wave that the present value is on."""
    halves = np.rint(np.nan_to_num(present - centre) / np.pi)
    return np.asarray(centre + np.pi * halves + np.where(halves % 2, -angle, angle))


def _steps(node: Node) -> list[tuple[Call, int]] | None:
    """Return the calls on the way down to the column, each with the place of the argument that has it."""
    steps = []
    while isinstance(node, Call):
        places = [i for i, argument in enumerate(node.arguments) if columns_in(argument, summaries=False)]
        if len(places) != 1 or (node.name, places[0]) not in _UNDO:
            return None
        steps.append((node, places[0]))
        node = node.arguments[places[0]]
    return steps if isinstance(node, Reference) else None


def unknown_of(node: Node) -> int | None:
    """Return the column that the formula can be solved for, if there is one."""
    return None if _steps(node) is None else columns_in(node, summaries=False)[0]


def solve(node: Node, wanted: Floats, present: Inputs) -> Floats:
    """Return the column's values that give the wanted ones, or NaN where none does."""
    for call, place in _steps(node) or ():
        values = [evaluate(argument, present) for argument in call.arguments]
        with np.errstate(all="ignore"):
            wanted = _UNDO[call.name, place](wanted, *values[:place], *values[place + 1 :], values[place])
    return np.where(np.isfinite(wanted), wanted, np.nan)
