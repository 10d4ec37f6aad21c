"""This keeps a spreadsheet from taking the user's text for a formula, in a way that can be undone."""

import re

NEEDS_GUARD = r"^('*\s*(?:[=@]|[+-].))"
GUARD = "'"
GUARDED = rf"^{GUARD}{NEEDS_GUARD[1:]}"


def guarded(text: str) -> str:
    return GUARD + text if re.match(NEEDS_GUARD, text, re.DOTALL) else text


def unguarded(text: str) -> str:
    return text[1:] if re.match(GUARDED, text, re.DOTALL) else text
