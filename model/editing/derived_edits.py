"""These add, change and remove derived values."""

import re
from dataclasses import replace

from ..analyses.derived import Derived
from ..base import limits
from ..formulas.tokens import tokens_of
from ..formulas.write import bracketed
from ..workspace.document import Document


def with_derived(document: Document, new: Derived | None, instead_of: Derived | None = None) -> Document:
    """A new value takes the place of `instead_of`, or of one with its name. Without one, that is removed."""
    names = [definition.name for definition in (new, instead_of) if definition]
    definitions = [new if known.name in names else known for known in document.derived]
    derived = tuple(definition for definition in dict.fromkeys([*definitions, new]) if definition)
    limits.DERIVED.check(len(derived))
    return replace(document, derived=derived, spec=document.spec.with_unit_held(document.table))


def with_column_renamed(definition: Derived, old: str, new: str) -> Derived:
    """Let the terms that a formula names follow a column to its new name."""
    text, factor = definition.formula, re.compile(rf"(?<![^:(/]){re.escape(old)}(?![^:)^²³\[])")
    for token in reversed(tokens_of(text, [old])):
        is_name = token.kind == "name" or (token.kind == "word" and not text[token.stop :].startswith("("))
        if is_name and factor.search(token.text):
            text = text[: token.start] + bracketed(factor.sub(lambda _: new, token.text)) + text[token.stop :]
    return Derived(text if definition.name == definition.formula else definition.name, text)
