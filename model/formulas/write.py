"""A formula is written out as its own text, or in Python, R or the language of spreadsheets."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..base.formatting import exact, raised
from .functions import FUNCTIONS, Binding
from .tokens import BARE_NAME, KEYWORDS
from .tree import Call, Lag, Node, Number, Parameter, Reference, Summary, Text, Type, applied, rebuilt


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def bracketed(name: str) -> str:
    """Spell a column's name as a formula has it."""
    is_bare = re.fullmatch(BARE_NAME, name) and name.lower() not in KEYWORDS
    return name if is_bare else f"[{name.replace(']', ']]')}]"


@dataclass(frozen=True)
class Writer:
    symbol: Callable[[int], str]
    """This spells a column, given its id."""
    language: Literal["python", "r", "sheet"] | None = None
    """None is the language of formulas itself."""
    number: Callable[[float], str] = exact
    text: Callable[[str], str] = quoted
    comma: str = ", "
    parameter: Callable[[str], str] = bracketed

    def __call__(self, node: Node, least: int = 0) -> str:
        """Write a node, in brackets if it binds less tightly than `least`."""
        text, binding = self._written(node)
        return text if binding >= least else f"({text})"

    def _written(self, node: Node) -> tuple[str, int]:
        match node:
            case Call():
                return self._call(node)
            case Reference():
                text = self.symbol(node.column)
            case Parameter():
                text = self.parameter(node.name)
            case Text():
                text = self.text(node.text)
            case Number() | Summary() if self.language:
                value = node.value or 0
                text = f"({self.number(value)})" if value < 0 else self.number(value)
            case Number():
                text = node.spelling
            case Summary():
                text = f"{node.name}({self(node.operand)})"
            case Lag():
                text = f"lag({self(node.operand)}{'' if node.rows == 1 else f', {node.rows}'})"
        return text, Binding.ATOM

    def _call(self, call: Call) -> tuple[str, int]:
        name, arguments, binding = call.name, call.arguments, FUNCTIONS[call.name].binding
        if self.language:
            pattern = getattr(FUNCTIONS[name], self.language)
        elif name == "day of":
            return self._written(arguments[0])
        else:
            pattern = {"negative": "-", "not": "not "}.get(
                name, f"{name}({{all}})" if binding is Binding.ATOM else name
            )
        if self.language == "sheet":
            pattern = _in_a_sheet(call) or pattern
        if self.language == "python" and name == "^" and not _is_whole(arguments[1]):
            pattern = "math.pow({all})"  # The operator would give a complex number.
        if "{" in pattern:
            parts = [self(argument) for argument in arguments]
            return pattern.replace(", ", self.comma).format(*parts, all=self.comma.join(parts)), Binding.ATOM
        if len(arguments) == 1:
            return pattern + self(arguments[0], binding + 1), binding
        if binding is Binding.POWER:
            return pattern.join(self(argument, Binding.ATOM) for argument in arguments), binding
        first = self(arguments[0], binding if binding in (Binding.SUM, Binding.PRODUCT) else binding + 1)
        return f" {pattern} ".join([first, *(self(other, binding + 1) for other in arguments[1:])]), binding


def _is_whole(node: Node) -> bool:
    return isinstance(node, Number) and node.value % 1 == 0


def _in_a_sheet(call: Call) -> str | None:
    """A spreadsheet's = ignores case, its TRUE does not equal 1, and its ROUND needs the places."""
    types = {argument.type for argument in call.arguments}
    if FUNCTIONS[call.name].binding is not Binding.COMPARISON:
        return "ROUND({0}, 0)" if call.name == "round" and len(call.arguments) == 1 else None
    if Type.TEXT in types:
        return "EXACT({all})" if call.name == "=" else "NOT(EXACT({all}))"
    return f"(({{0}})*1{FUNCTIONS[call.name].sheet}({{1}})*1)" if Type.TRUTH in types else None


def as_mathematics(formula: Node, symbol: Callable[[int], str]) -> str:
    """Write a formula tightly, for reading: 2·exp(-x/3), with no plus before a minus."""

    def tidied(node: Node) -> Node:
        match node:
            case Call("+" | "-" as sign, (left, right)) if positive := _without_sign(right):
                return applied("-" if sign == "+" else "+", left, positive)
            case Call("negative", (inner,)) if positive := _without_sign(inner):
                return positive
            case Call("*" | "/" as name, (left, Call("negative", (right,)))):
                return applied(name, tidied(applied("negative", left)), right)
        return node

    marked = Writer(lambda column: f"{{{column}}}")(rebuilt(formula, tidied))
    tight = marked.replace(" * ", "·").replace(" / ", "/")
    tight = re.sub(r"\bpi\b", "π", re.sub(r"\^([23])(?![\w.])", lambda found: raised(found[1]), tight))
    return re.sub(r"\{(\d+)\}", lambda found: symbol(int(found[1])), tight)


def _without_sign(node: Node) -> Node | None:
    """Return the opposite of a node that begins with a minus sign."""
    match node:
        case Call("negative", (inner,)):
            return inner
        case Call("*" | "/" as name, (left, right)) if positive := _without_sign(left):
            return applied(name, positive, right)
    return None
