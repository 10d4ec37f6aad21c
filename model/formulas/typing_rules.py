"""These rules say which types each function takes and gives, and refuse the rest."""

from collections.abc import Sequence
from typing import Protocol

from ..base.errors import InputError
from ..base.messages import tr, trn
from .functions import FUNCTIONS, SUMMARIES, Binding
from .tree import Call, Lag, Node, Number, Summary, Text, Type
from .write import quoted

_MOST_LAG = 10**9


class Literals(Protocol):
    is_strict: bool
    """What the program wrote may compare a date with its count of days. From a user that is a slip."""

    def value_of(self, text: str, beside: Node) -> tuple[float, bool]:
        """Read a text that is compared with a date or a number, and tell whether it names a whole day."""


def call(name: str, arguments: Sequence[Node], literals: Literals) -> Node:
    if name == "lag":
        return _lag(arguments)
    fewest, most = (1, 1) if name in SUMMARIES else FUNCTIONS[name].arguments
    if name == "date" and len(arguments) == 1 and isinstance(text := arguments[0], Text):
        value, _ = literals.value_of(text.text, Number(0, "", Type.DATE))
        return Number(value, f"date({quoted(text.text)})", Type.DATE)
    if not fewest <= len(arguments) <= most:
        sentence = trn("{name}( ) takes {count} value.", "{name}( ) takes {count} values.", fewest, name=name)
        raise InputError(
            sentence if fewest == most else tr("{name}( ) has the wrong number of values.", name=name)
        )
    if name in SUMMARIES:
        _require(name, arguments, Type.NUMBER)
        is_date = name == "mean" and arguments[0].type is Type.DATE
        return Summary(name, arguments[0], Type.DATE if is_date else Type.NUMBER)
    if FUNCTIONS[name].binding is Binding.COMPARISON:
        return _comparison(name, arguments[0], arguments[1], literals)
    if name == "if":
        _require(name, arguments[:1], Type.TRUTH)
        return Call(name, (*arguments,), _common_type(arguments[1:]))
    _require(name, arguments, FUNCTIONS[name].takes)
    dates = tuple(argument.type is Type.DATE for argument in arguments)
    if (name, dates) in (("+", (True, False)), ("+", (False, True)), ("-", (True, False))):
        return Call(name, (*arguments,), Type.DATE)
    return Call(name, (*arguments,), FUNCTIONS[name].gives or _common_type(arguments))


def _require(name: str, arguments: Sequence[Node], wanted: Type) -> None:
    """A date and a truth are numbers too."""
    if all(a.type is wanted or (wanted is Type.NUMBER and a.type is not Type.TEXT) for a in arguments):
        return
    refusals = {
        Type.NUMBER: tr("“{name}” needs numbers, and not text."),
        Type.DATE: tr("“{name}” needs a date."),
        Type.TRUTH: tr("“{name}” needs a condition, such as x > 0."),
    }
    raise InputError(refusals[wanted].format(name="-" if name == "negative" else name))


def _common_type(arguments: Sequence[Node]) -> Type:
    types = {argument.type for argument in arguments}
    if len(types) > 1 and Type.TEXT in types:
        raise InputError(tr("Text and numbers cannot be mixed here."))
    return types.pop() if len(types) == 1 else Type.NUMBER


def _lag(arguments: Sequence[Node]) -> Node:
    operand, *rest = arguments
    if len(rest) > 1 or (
        rest
        and not (isinstance(rest[0], Number) and 1 <= rest[0].value < _MOST_LAG and rest[0].value % 1 == 0)
    ):
        raise InputError(tr("lag( ) takes a column, and may take a whole number of rows from 1."))
    return Lag(operand, int(rest[0].value) if rest and isinstance(rest[0], Number) else 1, operand.type)


def _comparison(name: str, left: Node, right: Node, literals: Literals) -> Node:
    if isinstance(right, Text) and left.type is not Type.TEXT:
        right, left = _constant(right, left, literals)
    elif isinstance(left, Text) and right.type is not Type.TEXT:
        left, right = _constant(left, right, literals)
    if (left.type is Type.TEXT) != (right.type is Type.TEXT):
        raise InputError(tr('Text can be compared only with text; put a level in "quotes".'))
    if literals.is_strict and {left.type, right.type} == {Type.DATE, Type.NUMBER}:
        raise InputError(tr('A date cannot be compared with a number; write "1980-01-01", or use year( ).'))
    if left.type is Type.TEXT and name not in ("=", "!="):
        raise InputError(tr("Text can be compared only by = and !=."))
    return Call(name, (left, right), Type.TRUTH)


def _constant(text: Text, other: Node, literals: Literals) -> tuple[Node, Node]:
    """Return the text as a value of the other side's type, and that side as it is to be compared."""
    value, is_whole_day = literals.value_of(text.text, other)
    compared = Call("day of", (other,), Type.DATE) if is_whole_day else other
    return Number(value, quoted(text.text), other.type), compared
