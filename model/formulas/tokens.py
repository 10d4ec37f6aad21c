"""A formula's text is cut into tokens, each of which knows its place."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ..base.errors import InputError
from ..base.messages import tr

BARE_NAME = r"[^\W\d²³][\w.]*(?<![²³])"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
    |(?P<word>{BARE_NAME})
    |\[(?P<name>(?:[^\]]|\]\])*)\]
    |"(?P<text>(?:[^"]|"")*)"|(?:'|“)(?P<loose_text>[^'”]*)(?:'|”)
    |(?P<symbol><=|>=|!=|<>|==|\*\*|[-+*/^=<>(),;−×·÷≤≥≠²³])""",
    re.VERBOSE,
)
_NOT_SPACE = re.compile(r"\S")
_SAME_SYMBOLS = {
    "==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "**": "^", "−": "-", "×": "*", "·": "*", "÷": "/",
    ";": ",",
}  # fmt: skip
# A Chinese input method types these in their wide forms. Names and texts keep theirs.
_NARROW = str.maketrans("（），；＋－＊／＾＝＜＞！．０１２３４５６７８９", "(),;+-*/^=<>!.0123456789")
KEYWORDS = ("and", "or", "not")


class FormulaError(InputError):
    """The fault lies in the formula's text, from `start` to `stop`."""

    def __init__(self, sentence: str, start: int, stop: int) -> None:
        super().__init__(sentence)
        self.start, self.stop = start, stop


class Token(NamedTuple):
    kind: str
    """This is number, word, name, text, symbol or end. A name is in brackets, and a word is bare."""
    text: str
    start: int
    stop: int


def tokens_of(formula: str, names: Collection[str]) -> list[Token]:
    """A name that itself has a bracket, such as T [K], may stand in brackets as it is."""
    awkward = sorted((name for name in names if "]" in name), key=len, reverse=True)
    tokens, place, narrowed = [], 0, formula.translate(_NARROW)
    while start := _NOT_SPACE.search(formula, place):
        place = start.start()
        if name := next((name for name in awkward if formula.startswith(f"[{name}]", place)), None):
            tokens.append(Token("name", name, place, place + len(name) + 2))
        elif match := _TOKEN.match(narrowed, place):
            kind = str(match.lastgroup)
            text = match[kind] if kind in ("number", "symbol") else formula[slice(*match.span(kind))]
            tokens.append(Token(*_meaning(kind, text), *match.span()))
        else:
            raise FormulaError(_why_not(formula[place]), place, place + 1)
        place = tokens[-1].stop
    return [*tokens, Token("end", "", place, place)]


def _meaning(kind: str, text: str) -> tuple[str, str]:
    match kind:
        case "symbol":
            return kind, _SAME_SYMBOLS.get(text, text)
        case "word" if text.lower() in KEYWORDS:
            return "symbol", text.lower()
        case "name":
            return kind, text.replace("]]", "]")
        case "text" | "loose_text":
            return "text", text.replace('""', '"')
    return kind, text


def _why_not(character: str) -> str:
    if character in "[\"'“":
        return tr("This {mark} is never closed.", mark=character)
    return tr(
        "“{mark}” has no meaning in a formula; put a name with such a sign in [brackets].", mark=character
    )


def split_definition(text: str) -> tuple[str, str]:
    """Part NAME = FORMULA. Without a name, the first is blank."""
    found = re.fullmatch(r"\s*(?:\[(.+?)\]\s*|([^=<>!＝＜＞！]+))[=＝](?![=＝])(.*)", text, re.DOTALL)
    if found is None or (found[2] or "").count("(") != (found[2] or "").count(")"):
        return "", text
    return (found[1] or found[2]).strip(), found[3]
