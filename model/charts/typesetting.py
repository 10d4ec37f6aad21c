"""A figure's equation is set as a journal would set it, and calls the columns as their axes do."""

import re

from ..base.formatting import SUPERSCRIPTS
from ..base.markup import marked_up, plain, runs
from ..base.units import split_unit
from ..formulas.functions import FUNCTIONS
from ..workspace.looks import AxisLook, look_of
from ..workspace.state import State

_IN_A_WORD = rf"[^\W{SUPERSCRIPTS}]"
_MATHEMATICS = (
    r"(?P<level>(?<=[\w)])\[[^\]]*\])|(?P<minus>(?<=[ (])-(?=[ 0-9]))|\^(?P<power>[0-9.]+(?![0-9.e]))"
    r"|(?<=[0-9])e(?P<exponent>-?[0-9]+)|(?P<log>\blog(?=\())"
)


def typeset(text: str, state: State, looks: tuple[AxisLook, ...]) -> str:
    """Names and levels are passed over whole, so that nothing in them is taken for mathematics."""
    words = {column.name: column.name for column in state.table.columns if column.name in text}
    words = {old: new for old, new in (words | _symbols(state, looks)).items() if not _is_number(old)}
    names = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"

    def set_out(found: re.Match[str]) -> str:
        if found["name"]:
            word = words[found["name"]]
            ends_raised = word[-1] in SUPERSCRIPTS or runs(word)[-1][1] > 0
            is_raised = text[found.end() : found.end() + 1] in (*SUPERSCRIPTS, "^")
            return f"({word})" if ends_raised and is_raised else word
        if power := found["power"] or found["exponent"]:
            return (" × 10" if found["exponent"] else "") + marked_up(f"^{{{power.replace('-', '−')}}}")
        return "−" if found["minus"] else "ln" if found["log"] else found[0]

    return re.sub(rf"(?<!{_IN_A_WORD})(?P<name>{names})(?!{_IN_A_WORD}|\()|{_MATHEMATICS}", set_out, text)


def _is_number(name: str) -> bool:
    return bool(re.fullmatch("[-+.e0-9]*[0-9]", name))


def _symbols(state: State, looks: tuple[AxisLook, ...]) -> dict[str, str]:
    """The axes carry the units, so the equation does without them, unless they tell two names apart."""
    assert state.formula and state.axis is not None
    names = [state.table[i].name for i in (state.axis, state.formula.response.column)]
    typed = (marked_up(look_of(name, looks).title or "").strip() for name in names)
    titles = [title if plain(title).strip() else name for title, name in zip(typed, names, strict=True)]
    symbols = [_without_unit(title) for title in titles]
    others = [column.name for column in state.table.columns if column.name not in names]
    if len({*symbols}) < 2 or {*symbols} & {*others}:
        symbols = titles
    found: dict[str, str] = {}
    for name, title, symbol in zip(names, titles, symbols, strict=True):
        is_compound = title != name and re.search(
            "[-+*/]", "".join(p for p, shift in runs(symbol) if not shift)
        )
        bare = split_unit(name)[0]  # Powers and curves name a column so.
        spellings = [name] if bare in others else [name, bare, *([f"[{bare}]"] if " " in bare else [])]
        found |= dict.fromkeys(spellings, f"({symbol})" if is_compound else symbol)
    return found


def _without_unit(title: str) -> str:
    symbol, unit = split_unit(title)
    return symbol if unit and plain(symbol).strip() and symbol.lower() not in (*FUNCTIONS, "log") else title
