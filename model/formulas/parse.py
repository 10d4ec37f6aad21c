"""The parser turns a formula's text into a tree whose types agree, or says where the fault is."""

import difflib
import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from ..base import limits
from ..base.errors import InputError
from ..base.formatting import listed
from ..base.messages import tr
from . import typing_rules
from .functions import FUNCTIONS, NAMES, Binding
from .tokens import FormulaError, Token, tokens_of
from .tree import Node, Number, Parameter, Text, Type

CONSTANTS = {
    "pi": Number(math.pi, "pi"),
    "true": Number(1, "true", Type.TRUTH),
    "false": Number(0, "false", Type.TRUTH),
}
_RAISED = {"²": Number(2, "2"), "³": Number(3, "3")}
_CELL = re.compile(r"([A-Z])[0-9]{1,7}")


class Scope(typing_rules.Literals, Protocol):
    """This says what the names in a formula stand for."""

    @property
    def names(self) -> Sequence[str]: ...

    def find(self, name: str, *, is_bare: bool) -> Node | None:
        """Return None for a column that is not there. Any other fault is an `InputError`."""


class Parameters:
    """In this scope every name is a parameter. Others add to it."""

    names: Sequence[str] = ()
    is_strict = True

    def find(self, name: str, *, is_bare: bool) -> Node | None:
        return Parameter(name)

    def value_of(self, text: str, beside: Node) -> tuple[float, bool]:
        raise InputError(tr("Text and numbers cannot be mixed here."))


def parse(formula: str, scope: Scope, *, is_typed: bool = True) -> Node:
    """A leading = is allowed. A formula that the program wrote out may be longer than one can type."""
    try:
        limits.FORMULA_LENGTH.check(len(formula) if is_typed else 0)
    except InputError as error:
        raise FormulaError(str(error), limits.FORMULA_LENGTH.most, len(formula)) from None
    return _Parser(tokens_of(formula, scope.names), scope, is_typed).whole()


class _Part(NamedTuple):
    node: Node
    start: int
    stop: int
    height: int = 0


class _Parser:
    """It climbs by precedence."""

    def __init__(self, tokens: list[Token], scope: Scope, is_typed: bool) -> None:
        self._waiting, self._scope = tokens[::-1], scope
        self._depth = 0 if is_typed else -3 * limits.FORMULA_DEPTH.most

    @property
    def _next(self) -> Token:
        return self._waiting[-1]

    def _take(self, *symbols: str) -> Token | None:
        return self._waiting.pop() if self._next.kind == "symbol" and self._next.text in symbols else None

    def whole(self) -> Node:
        self._take("=")
        part = self._expression(Binding.OR)
        if self._next.kind != "end":
            raise self._unexpected()
        return part.node

    def _unexpected(self) -> FormulaError:
        token = self._next
        if token.kind == "end":
            sentence = tr("The formula ends too soon.")
        elif token.kind == "symbol" and token.text != "(":
            sentence = tr("“{text}” does not belong here.", text=token.text)
        else:
            sentence = tr(
                "An operator such as * is missing before “{text}”, or a name needs [brackets].",
                text=token.text,
            )
        return FormulaError(sentence, token.start, token.stop)

    def _made(self, make: Callable[[], Node], parts: Sequence[_Part], start: int, stop: int) -> _Part:
        height = 1 + max((part.height for part in parts), default=0)
        try:
            limits.FORMULA_STEPS.check(height)
            return _Part(make(), start, stop, height)
        except InputError as error:
            raise FormulaError(str(error), start, stop) from None

    def _call(self, name: str, parts: Sequence[_Part], start: int, stop: int) -> _Part:
        nodes = [part.node for part in parts]
        return self._made(lambda: typing_rules.call(name, nodes, self._scope), parts, start, stop)

    def _expression(self, least: int) -> _Part:
        self._depth += 1
        try:
            limits.FORMULA_DEPTH.check(self._depth)
        except InputError as error:
            raise FormulaError(str(error), self._next.start, self._next.stop) from None
        left = self._operand()
        while (binding := self._binding()) >= least:
            operator, parts = self._waiting.pop().text, [left]
            parts.append(self._expression(Binding.SIGN if operator == "^" else binding + 1))
            while binding <= Binding.AND and self._take(operator):
                parts.append(self._expression(binding + 1))
            if binding == self._binding() == Binding.COMPARISON:
                raise FormulaError(
                    tr("Join two comparisons with and, as in 1 < x and x < 5."), *self._next[2:]
                )
            left = self._call(operator, parts, left.start, parts[-1].stop)
        self._depth -= 1
        return left

    def _binding(self) -> int:
        is_operator = (
            self._next.kind == "symbol" and self._next.text in FUNCTIONS and self._next.text != "not"
        )
        return FUNCTIONS[self._next.text].binding if is_operator else 0

    def _operand(self) -> _Part:
        if sign := self._take("-", "+", "not"):
            part = self._expression(Binding.NOT if sign.text == "not" else Binding.SIGN)
            if sign.text == "+":
                return part
            return self._call("not" if sign.text == "not" else "negative", [part], sign.start, part.stop)
        part = self._atom()
        while raised := self._take(*_RAISED):
            part = self._call("^", [part, _Part(_RAISED[raised.text], 0, 0)], part.start, raised.stop)
        return part

    def _atom(self) -> _Part:
        if opening := self._take("("):
            return self._expression(Binding.OR)._replace(start=opening.start, stop=self._closing(opening))
        if self._next.kind in ("symbol", "end"):
            raise self._unexpected()
        token = self._waiting.pop()
        if token.kind == "word" and (opening := self._take("(")):
            return self._function(token, opening)
        return self._made(lambda: self._leaf(token), (), token.start, token.stop)

    def _closing(self, opening: Token) -> int:
        if closing := self._take(")"):
            return closing.stop
        if self._next.kind == "end":
            raise FormulaError(tr("This {mark} is never closed.", mark="("), opening.start, opening.stop)
        raise self._unexpected()

    def _function(self, name: Token, opening: Token) -> _Part:
        if name.text.lower() not in NAMES:
            spelled = next(
                (n for n in self._scope.names if n.replace(" ", "").startswith(f"{name.text}(")), None
            )
            if spelled:
                sentence = tr("Put a name with spaces or signs in brackets: [{name}].", name=spelled)
            else:
                sentence = tr(
                    "There is no function “{name}”; there are {names}.",
                    name=name.text,
                    names=", ".join(NAMES),
                )
            raise FormulaError(sentence, name.start, name.stop)
        parts = [self._expression(Binding.OR)]
        while self._take(","):
            parts.append(self._expression(Binding.OR))
        return self._call(name.text.lower(), parts, name.start, self._closing(opening))

    def _leaf(self, token: Token) -> Node:
        if token.kind == "text":
            return Text(token.text)
        if token.kind == "number":
            if math.isinf(value := float(token.text)):
                raise InputError(tr("“{text}” is too large a number.", text=token.text))
            return Number(value, token.text)
        constant = CONSTANTS.get(token.text.lower()) if token.kind == "word" else None
        if token[:2] == ("word", "e") and self._next.text == "^":
            constant = Number(math.e, "e")
        if constant and token.text not in self._scope.names:
            return constant
        if found := self._scope.find(token.text, is_bare=token.kind == "word"):
            return found
        raise InputError(self._unknown(token.text))

    def _unknown(self, name: str) -> str:
        names = self._scope.names
        if (cell := _CELL.fullmatch(name)) and (position := ord(cell[1]) - ord("A")) < len(names):
            sentence = tr("A formula names whole columns, not cells; for {cell} write [{name}].")
            return sentence.format(cell=name, name=names[position])
        close = [known for known in names if known.startswith(name)] or difflib.get_close_matches(
            name[:200], names, n=1
        )
        if close:
            return tr("There is no column “{text}”; did you mean [{name}]?", text=name, name=close[0])
        return tr("There is no column “{text}”; the columns are {names}.", text=name, names=listed(names, 12))
