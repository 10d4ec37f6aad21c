"""A formula's derivative is another formula, found by the chain rule."""

from functools import cache, reduce

from ..base.errors import InputError
from ..base.messages import tr
from .parse import Parameters, parse
from .tree import Call, Lag, Node, Number, Parameter, Type, applied, nodes_in, number, rebuilt, substituted

ZERO, ONE = number(0), number(1)
_PARTIALS = {
    "+": ("1", "1"),
    "-": ("1", "-1"),
    "*": ("v", "u"),
    "/": ("1 / v", "(u / v) * (-1 / v)"),
    "^": ("v * u^(v - 1)", "u^v * ln(u)"),
    "negative": ("-1",),
    "exp": ("exp(u)",),
    "ln": ("1 / u",),
    "log": ("1 / u",),
    "log10": ("1 / (u * ln(10))",),
    "log2": ("1 / (u * ln(2))",),
    "sqrt": ("0.5 / sqrt(u)",),
    "abs": ("if(u < 0, -1, 1)",),
    "sin": ("cos(u)",),
    "cos": ("-sin(u)",),
    "tan": ("1 + tan(u)^2",),
    "asin": ("1 / sqrt(1 - u^2)",),
    "acos": ("-1 / sqrt(1 - u^2)",),
    "atan": ("1 / (1 + u^2)",),
}
"""These are by the first argument u, and the second v. What is not listed here or below only jumps."""
_ARGUMENTS = (Parameter("u"), Parameter("v"))


@cache
def _template(text: str) -> Node:
    return parse(text, Parameters())


def derivative(node: Node, by: Node) -> Node:
    """`by` is a column or a parameter. A mean or an SD counts as a constant."""
    if isinstance(node, Lag) and by in nodes_in(node):
        raise InputError(tr("An uncertainty cannot be carried through lag( )."))
    if not isinstance(node, Call):
        return ONE if node == by else ZERO
    inner = [derivative(argument, by) for argument in node.arguments]
    if all(slope == ZERO for slope in inner):
        return ZERO
    if node.name == "if":
        return applied("if", node.arguments[0], *inner[1:])
    if node.name in ("min", "max"):
        chosen = inner[0]
        for argument, slope in zip(node.arguments[1:], inner[1:], strict=True):
            chosen = applied("if", Call("=", (argument, node), Type.TRUTH), slope, chosen)
        return chosen
    arguments: dict[Node, Node] = dict(zip(_ARGUMENTS, node.arguments, strict=False))
    parts = (
        _simpler(applied("*", _outer(node.name, place, arguments), slope))
        for place, slope in enumerate(inner)
        if node.name in _PARTIALS and slope != ZERO
    )
    return reduce(lambda total, part: _simpler(applied("+", total, part)), parts, ZERO)


def _outer(name: str, place: int, arguments: dict[Node, Node]) -> Node:
    """The arguments stay as they are, so that a program works them out once for the value and its slopes."""
    constants = {key: value for key, value in arguments.items() if isinstance(value, Number)}
    is_varying_power = (name, place) == ("^", 0) and _ARGUMENTS[1] not in constants
    partial = _template("v * u^v / u" if is_varying_power else _PARTIALS[name][place])
    return substituted(rebuilt(substituted(partial, constants), _simpler), arguments)


def _simpler(node: Node) -> Node:
    match node:
        case Call("*", (Number(1), other) | (other, Number(1))) | Call("^", (other, Number(1))):
            return other
        case Call("*", (Call("/", (Number(1), divisor)), other)):
            return applied("/", other, divisor)
        case Call("+", (Number(0), other)):
            return other
        case Call("-", (Number(first), Number(second))):
            return number(first - second)
    return node
