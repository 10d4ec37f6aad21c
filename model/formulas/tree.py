"""A parsed formula is a tree of these nodes. It names columns by id, so renaming one changes nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from ..base.formatting import exact


class Type(Enum):
    NUMBER = auto()
    DATE = auto()
    """A date is a number of days since 1970."""
    TRUTH = auto()
    """False is the number 0, and true is 1."""
    TEXT = auto()


@dataclass(frozen=True)
class Number:
    value: float
    spelling: str
    """This is how it is written in a formula, such as 1e3, pi or "2024-01-31"."""
    type: Type = Type.NUMBER


@dataclass(frozen=True)
class Text:
    text: str
    type: Type = Type.TEXT


@dataclass(frozen=True)
class Reference:
    column: int
    type: Type


@dataclass(frozen=True)
class Parameter:
    """This is a number that is given a value later: a curve's parameter, or an estimate."""

    name: str
    type: Type = Type.NUMBER


@dataclass(frozen=True)
class Call:
    """This is a function or an operator, by its key in `functions.FUNCTIONS`."""

    name: str
    arguments: tuple[Node, ...]
    type: Type


@dataclass(frozen=True)
class Summary:
    """This is the mean or the SD of all rows. It carries its value, which holds for new rows too."""

    name: str
    operand: Node
    type: Type
    value: float | None = None


@dataclass(frozen=True)
class Lag:
    operand: Node
    rows: int
    type: Type


Node = Number | Text | Reference | Parameter | Call | Summary | Lag


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Call):
        return node.arguments
    return (node.operand,) if isinstance(node, Summary | Lag) else ()


def nodes_in(node: Node, *, summaries: bool = True) -> Iterator[Node]:
    """Go through a tree from the top. Without `summaries`, each of those is taken as a constant."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if summaries or not isinstance(node, Summary):
            waiting += reversed(children(node))


def columns_in(node: Node, *, summaries: bool = True) -> list[int]:
    found = (part.column for part in nodes_in(node, summaries=summaries) if isinstance(part, Reference))
    return [*dict.fromkeys(found)]


def parameters_in(node: Node) -> list[str]:
    return [*dict.fromkeys(part.name for part in nodes_in(node) if isinstance(part, Parameter))]


def has(node: Node, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in nodes_in(node))


def rebuilt(node: Node, change: Callable[[Node], Node]) -> Node:
    """Apply a change to each node, from the bottom up."""
    if isinstance(node, Call):
        node = replace(node, arguments=tuple([rebuilt(part, change) for part in node.arguments]))
    elif isinstance(node, Summary | Lag):
        node = replace(node, operand=rebuilt(node.operand, change))
    return change(node)


def substituted(node: Node, replacements: Mapping[Node, Node]) -> Node:
    """Put other nodes in the place of some columns or parameters."""
    return rebuilt(
        node, lambda part: replacements.get(part, part) if isinstance(part, Reference | Parameter) else part
    )


def number(value: float, spelling: str = "") -> Node:
    """A negative number gets a sign of its own, as the parser would give it."""
    size = Number(abs(value), (spelling or exact(value)).lstrip("-"))
    return applied("negative", size) if value < 0 else size


def applied(name: str, *arguments: Node) -> Node:
    return Call(name, arguments, Type.NUMBER)
