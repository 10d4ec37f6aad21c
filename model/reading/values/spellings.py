"""How numbers, dates and gaps are spelled. The patterns suit both Python's `re` and polars."""

import re
from enum import Enum, auto

CURRENCY = r"(?:(?:US|[RACS]|HK|NZ)?\$|[€£¥₹₩₽₺₪￥元]|USD|EUR|GBP|CHF|kr\.?|zł)"
GROUP_MARK = "[ \u00a0\u202f\u2009'’]"
WRAPPING = '^="|"$|[\u200e\u200f]'
"""Excel's ="2.1", and invisible marks of direction."""
WIDE_CHARACTERS = dict(zip("０１２３４５６７８９．，＋－％−–", "0123456789.,+-%--", strict=True))

MISSING = (
    r"(?i)(?:n/?a|n\.a\.?|nan|nat|null|none|nil|missing|unknown|undefined|k\.a\.|\\n|<na>|[+-]?inf(?:inity)?"
    r"|[-–—.?*_:]+|#n/a|#[a-z/0]+[!?]|#nv|#+)"
)
CENSORED = r"(?i)(?:[<>≤≥].*|n\.? ?[dq]\.?|b\.?d\.?l\.?|lo[dq]|b?loq|bql|not detected|trace|overflow|ovrflw)"

_MONTH_NAMES = (
    "jan(?:uary?|v|vier)?|ene", "feb(?:ruary?)?|févr?(?:ier)?", "mar(?:ch|s)?|märz?|mrz",
    "apr(?:il)?|avr(?:il)?|abr", "ma[yi]", "jun[ei]?|juin", "jul[yi]?|juil(?:let)?",
    "aug(?:ust)?|août|ago", "sep(?:t|tember|tembre)?",
    "o[ck]t(?:ober|obre)?", "nov(?:ember|embre)?", "d[eé][cz](?:ember|embre)?|dic",
)  # fmt: skip
MONTHS = [re.compile(f"(?i){names}") for names in _MONTH_NAMES]
_MONTH = f"(?:{'|'.join(_MONTH_NAMES)})"
RESPELLINGS = (
    *(
        (rf"(?i)^(?:([0-9]{{4}})[- ]?Q{q + 1}|Q{q + 1}[- /]([0-9]{{4}}))$", f"${{1}}${{2}}-{3 * q + 1}")
        for q in range(4)
    ),
    (r"^([0-9]{4})M([0-9]{2})$", "${1}-${2}"),
    (r"^([0-9]{1,2})([A-Za-z]{3})([0-9]{2,4})\b", "${1}-${2}-${3}"),
    (r"\b([0-9]{1,2})(?:st|nd|rd|th)\b", "${1}"),
    (r"^[A-Z][a-z]{2} ([A-Z][a-z]{2}) +([0-9]+) ([0-9:]+) ([0-9]{4})$", "${1} ${2} ${4} ${3}"),
)
"""Quarters and other dates, rewritten in a form that `DATE` knows."""
_CLOCK = r"(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])(?::(?P<second>[0-6][0-9](?:[.,][0-9]+)?))?"
_HALF = r"(?: ?(?P<half>[ap])\.?m\.?)?"
_ZONE = r"(?: ?(?:z|utc|gmt)?(?:(?P<zone_hours>[+-][0-9]{2}):?(?P<zone_minutes>[0-9]{2})?)?)"
DATE = (
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<a>[0-9]{{1,4}}|{_MONTH})(?P<mark>[-/.年 ]|\. )(?P<b>[0-9]{{1,4}}|{_MONTH})"
    r"(?:(?:[-/.月 ]|[,.] )(?P<c>[0-9]{1,4})[日.]?|月)?"
    rf"(?:(?:t|,? +|_){_CLOCK}{_HALF}{_ZONE})?"
)
TIME = (
    r"(?i)(?:(?P<hour>[0-9]{1,4}):(?P<minute>[0-5][0-9])(?::(?P<second>[0-6][0-9](?:[.,][0-9]+)?))?"
    rf"{_HALF}|(?P<laps>[0-9]{{1,3}}):(?P<lap_seconds>[0-5][0-9][.,][0-9]+))"
)

_DIGITS = (
    rf"(?:[0-9]{{1,3}}(?:{GROUP_MARK}[0-9]{{3}})+|[0-9]{{1,3}}(?:[.,][0-9]{{2,3}})*[.,][0-9]{{3}}|[0-9]+)"
)
_NUMBER = (
    rf"\(?[+-]? ?(?:{CURRENCY}\s?)?[+-]?(?:{_DIGITS}(?:[.,][0-9]*)?|[.,][0-9]+)"
    rf"(?:[eE][+-]?[0-9]+|[dD][+-]?[0-9]{{2,3}})?(?:\s?(?:[%°]|{CURRENCY}))?[-)]?"
)
_NARROWED = str.maketrans(WIDE_CHARACTERS)
_is_number, _is_time = re.compile(_NUMBER).fullmatch, re.compile(TIME).fullmatch
_RESPELLINGS = [(re.compile(old), re.sub(r"\$\{(.)\}", r"\\g<\1>", new)) for old, new in RESPELLINGS]
_match_date = re.compile(DATE).fullmatch
_is_missing, _is_censored = re.compile(MISSING).fullmatch, re.compile(CENSORED).fullmatch

LOOKS_LIKE_A_VALUE = rf"^\s*(?:{_NUMBER}|[0-9]+[-/.:][0-9]+[-/.:][0-9].*)\s*$"
"""A quick test for whole columns. What it misses is looked at cell by cell."""


class Cell(Enum):
    EMPTY = auto()
    GAP = auto()
    """A spelling of "missing", or a censored reading such as <LOD."""
    NUMBER = auto()
    DATE = auto()
    TIME = auto()
    TEXT = auto()


VALUES = (Cell.NUMBER, Cell.DATE, Cell.TIME)


def classify(text: str) -> Cell:
    """`text` has been stripped."""
    if not text:
        return Cell.EMPTY
    if _is_number(
        text if text.isascii() and text[0] != "=" else re.sub(WRAPPING, "", text.translate(_NARROWED))
    ):
        return Cell.NUMBER
    if _is_missing(text) or _is_censored(text):
        return Cell.GAP
    if _is_time(text):
        return Cell.TIME
    return Cell.DATE if _is_date(text) else Cell.TEXT


def _is_date(text: str) -> bool:
    for pattern, replacement in _RESPELLINGS if text[-1].isdigit() else ():
        text = pattern.sub(replacement, text)
    if not (match := _match_date(text)):
        return False
    a, b, c = match["a"], match["b"], match["c"]
    if not (a.isdigit() and b.isdigit()):
        return (
            c is not None
            or len(a) == 4
            or (len(b) in (2, 4) and b.isdigit() and (len(b) == 4 or match["mark"] == "-"))
        )
    if " " in match["mark"] and "." not in match["mark"]:
        return False
    if len(a) == 4:
        fiscal = c is None and (int(a) + 1) % 100 == int(b)
        return a[0] in "12" and (1 <= int(b) <= 12 or fiscal) and 1 <= int(c or 1) <= 31
    if c is None:
        return len(b) == 4 and 1 <= int(a) <= 12 and match["mark"] == "/"
    return (
        len(c) in (2, 4)
        and 1 <= min(int(a), int(b)) <= 12
        and int(b) <= 31
        and (int(a) <= 31 or match["mark"] == "-")
    )
