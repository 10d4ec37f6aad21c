"""This finds the names that the word at the cursor could become."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .functions import NAMES
from .parse import CONSTANTS
from .tokens import BARE_NAME, KEYWORDS
from .write import bracketed

_PIECE = re.compile(rf"""\[(?P<open>[^\]]*)$|(?P<bare>{BARE_NAME})$|\[[^\]]*\]|"[^"]*"?|[0-9][\w.]*|\w+""")
_MOST = 50


class Completions(NamedTuple):
    start: int
    """An option takes the place of the text from here to the cursor."""
    options: list[str]


def completions(before_cursor: str, names: Sequence[str]) -> Completions:
    """A word that is already whole gets none, so that Enter does not change it."""
    last = [None, *_PIECE.finditer(before_cursor)][-1]
    if last is None or last.lastgroup is None:
        return Completions(len(before_cursor), [])
    typed, is_bare = last[last.lastgroup].casefold(), last.lastgroup == "bare"
    whole = (*KEYWORDS, *CONSTANTS, *(name.casefold() for name in names if bracketed(name) == name))
    if is_bare and typed in whole:
        return Completions(last.start(), [])
    starting = [bracketed(name) for name in names if name.casefold().startswith(typed)]
    functions = [f"{name}(" for name in NAMES if is_bare and name.startswith(typed)]
    holding = [bracketed(name) for name in names if len(typed) > 1 and typed in name.casefold()[1:]]
    return Completions(last.start(), [*dict.fromkeys(starting + functions + holding)][:_MOST])
