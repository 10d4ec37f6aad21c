"""A program works out a formula and its slopes many times over, each part that they share only once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..base.arrays import Floats
from .differentiate import derivative
from .functions import FUNCTIONS
from .tree import Call, Node, Number, Summary, Type

_NUDGE = 1e-6


class Program:
    """Unlike a computed column, it goes on through infinities, so 1 / (1 + c / x) is 0 at x = 0."""

    def __init__(self, formula: Node, inputs: Sequence[Node], varied: Sequence[Node] = ()) -> None:
        """The inputs are the formula's columns and parameters, and the slopes are by those in `varied`."""
        self._places = {node: place for place, node in enumerate(inputs)}
        self._varied = [self._places[node] for node in varied]
        self._steps: list[tuple[Callable[..., Any], list[int]]] = []
        self._value = self._add(formula)
        self._steps_to_value = len(self._steps)
        self._slopes = [self._add(derivative(formula, node)) for node in varied]

    def _add(self, node: Node) -> int:
        if node not in self._places:
            if isinstance(node, Call):
                compute = FUNCTIONS[node.name].compute
                step = _as_number(compute) if node.type is Type.TRUTH else compute
                self._steps.append((step, [self._add(argument) for argument in node.arguments]))
            else:
                assert isinstance(node, Number | Summary)
                self._steps.append((np.float64(node.value).item, []))
            self._places[node] = len(self._places)
        return self._places[node]

    def _run(self, inputs: Sequence[Any], count: int) -> list[Any]:
        found = [*inputs]
        with np.errstate(all="ignore"):
            for compute, places in self._steps[:count]:
                found.append(compute(*[found[place] for place in places]))
        return found

    def value(self, inputs: Sequence[Any]) -> Any:
        return self._run(inputs, self._steps_to_value)[self._value]

    def unchecked(self, inputs: Sequence[Any], out: Floats) -> Floats:
        """Fill `out` with each slope and then the value, along its first axis."""
        found = self._run(inputs, len(self._steps))
        for line, place in enumerate((*self._slopes, self._value)):
            out[line] = found[place]
        return out

    def slopes_and_value(self, inputs: Sequence[Any]) -> Floats:
        """Where a rule gives 0·∞, as for x^b·ln(x) at a dose of 0, the slope is its limit."""
        shape = np.broadcast_shapes(*map(np.shape, inputs)) or (1,)
        out = self.unchecked(inputs, np.empty((len(self._slopes) + 1, *shape)))
        if np.isfinite(out).all():
            return out
        for line, place in enumerate(self._varied):
            if (lost := np.isfinite(out[-1]) & ~np.isfinite(out[line])).any():
                out[line][lost] = self._difference([np.broadcast_to(v, shape)[lost] for v in inputs], place)
        return out

    def _difference(self, inputs: list[Floats], place: int) -> Any:
        nudge = _NUDGE * np.where(inputs[place] == 0, _NUDGE, inputs[place])
        above, below = (
            self.value([*inputs[:place], inputs[place] + shift, *inputs[place + 1 :]])
            for shift in (nudge, -nudge)
        )
        with np.errstate(all="ignore"):
            return (above - below) / (2 * nudge)


def _as_number(compute: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: compute(*arguments) * 1.0
