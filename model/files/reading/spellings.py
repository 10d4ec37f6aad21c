"""How numbers, dates and gaps are spelled. The patterns suit both Python's `re` and polars."""

import re
from enum import Enum, auto

CURRENCY = r"(?:(?:US|[RACS]|HK|NZ)?\$|[€£¥₹₩₽₺₪￥元]|USD|EUR|GBP|CHF|kr\.?|zł)"
GROUP_MARK = "[ \u00a0\u202f\u2009'’]"
WIDE_CHARACTERS = dict(zip("０１２３４５６７８９．，＋－％−–", "0123456789.,+-%--", strict=True))

MISSING = (
    r"(?i)(?:n/?a|n\.a\.?|nan|nat|null|none|nil|missing|unknown|undefined|k\.a\.|\\n|<na>|[+-]?inf(?:inity)?"
    r"|[-–—.?*_:]+|#n/a|#[a-z/0]+[!?]|#nv|#+)"
)
CENSORED = r"(?i)(?:[<>≤≥].*|n\.? ?[dq]\.?|b\.?d\.?l\.?|lo[dq]|b?loq|bql|not detected|trace|overflow|ovrflw)"

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_CLOCK = r"(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])(?::(?P<second>[0-6][0-9](?:[.,][0-9]+)?))?"
_HALF = r"(?: ?(?P<half>[ap])\.?m\.?)?"
_ZONE = r"(?: ?(?:z|utc|gmt)?(?:(?P<zone_hours>[+-][0-9]{2}):?(?P<zone_minutes>[0-9]{2})?)?)"
DATE = (
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<a>[0-9]{{1,4}}|{_MONTH})(?P<mark>[-/.年 ]|\. )(?P<b>[0-9]{{1,4}}|{_MONTH})"
    r"(?:(?:[-/.月 ]|[,.] )(?P<c>[0-9]{1,4})日?|月)?"
    rf"(?:(?:t|,? +|_){_CLOCK}{_HALF}{_ZONE})?"
)
TIME = rf"(?i){_CLOCK.replace('{1,2}', '{1,4}')}{_HALF}"

_DIGITS = (
    rf"(?:[0-9]{{1,3}}(?:{GROUP_MARK}[0-9]{{3}})+|[0-9]{{1,3}}(?:[.,][0-9]{{2,3}})*[.,][0-9]{{3}}|[0-9]+)"
)
_NUMBER = (
    rf"\(?[+-]? ?(?:{CURRENCY}\s?)?[+-]?(?:{_DIGITS}(?:[.,][0-9]*)?|[.,][0-9]+)"
    rf"(?:[eEdD][+-]?[0-9]+)?(?:\s?(?:%|{CURRENCY}))?[-)]?"
)
_NARROWED = str.maketrans(WIDE_CHARACTERS)
_is_number, _is_time = re.compile(_NUMBER).fullmatch, re.compile(TIME).fullmatch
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
    if _is_number(text if text.isascii() else text.translate(_NARROWED)):
        return Cell.NUMBER
    if _is_missing(text) or _is_censored(text):
        return Cell.GAP
    if _is_time(text):
        return Cell.TIME
    return Cell.DATE if _is_date(text) else Cell.TEXT


def _is_date(text: str) -> bool:
    if not (match := _match_date(text)):
        return False
    a, b, c = match["a"], match["b"], match["c"]
    if not (a.isdigit() and b.isdigit()):
        return c is not None or len(a) == 4 or (len(b) == 4 and b.isdigit())
    if " " in match["mark"] and "." not in match["mark"]:
        return False
    if len(a) == 4:
        return a[0] in "12" and 1 <= int(b) <= 12 and 1 <= int(c or 1) <= 31
    if c is None:
        return len(b) == 4 and 1 <= int(a) <= 12 and match["mark"] == "/"
    return len(c) in (2, 4) and 1 <= min(int(a), int(b)) <= 12 and max(int(a), int(b)) <= 31
