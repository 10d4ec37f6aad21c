"""These patterns say how numbers, dates and gaps are spelled.

The patterns suit both Python's `re` and polars.
"""

import re
from enum import Enum, auto

from ...data.collation import MONTHS

CURRENCY = r"(?:(?:US|[RACS]|HK|NZ)?\$|[€£¥₹₩₽₺₪￥元円]|USD|EUR|GBP|CHF|kr\.?|zł)"
GROUP_MARK = "[ \u00a0\u202f\u2009'’]"
WRAPPING = '^="|"$|[\u200e\u200f]'
"""This matches Excel's ="2.1", and invisible marks of direction."""
WIDE_CHARACTERS = dict(zip("０１２３４５６７８９．，＋－％−–", "0123456789.,+-%--", strict=True))
FOOTNOTE = r"(?:[*†‡§#¹²³⁴⁵⁶⁷⁸⁹⁰ᵃᵇᶜᵈᵉᵖʳ]+|\[\w{1,3}\]|\([a-zA-Z]{1,2}\)|\s\(?[0-9]\))"
UNIT = (
    r"(?:[pnµμumcdhkMGT]?(?:m|g|s|[lL]|V|A|W|J|N|Pa|Hz|mol|M|bar|Wh|Ω|B|eV)|[°º] ?[CF]?|℃|K|C|%|min|h"
    r"|hrs?|secs?|d|yrs?|mo"
    r"|pp[mb]|rpm|rad|[dD]eg ?[CFT]?|dB[Am]?|[lL]ux|lx|psi|ft|in|lbs?|oz|t|mi|mph|k?cal|[aA]\.?[uU]\.?"
    r"|[年月日歳岁秒分度人]"
    r"|(?i:(?:milli|kilo)?(?:unit|day|week|month|year|second|minute|hour|volt|amp|met(?:er|re)|gram|degree)s?"
    r"|percent))"
)
COMPOUND_UNIT = rf"(?:1/)?{UNIT}\^?[23²³]?(?:[/·* ]{UNIT}\^?-?[123²³]?)*"
MULTIPLIER = r"(?:[kKMB]|bn|mn|[mM]io\.?|[mb]illion|thousand|[万亿])"

MISSING = (
    r"(?i)(?:n/?a|n\.a\.?|nan|nat|null|none|nil|missing|unknown|undefined|k\.a\.|\\n|<na>|[+-]?inf(?:inity)?"
    r"|[-–—.?*_:…]+|/{2,}|\.[a-z]|: [a-z]{1,3}|#n/a|#[a-z/0]+[!?]|#nv|#+)"
)
CENSORED = (
    r"(?i)(?:[<>≤≥][^<>]*|n\.? ?[dq]\.?|b\.?d\.?l\.?|lo[dq]|b?loq|bql|not detected|trace|overflow|ovrflw)"
)
TRUTH = {"false": 0.0, "true": 1.0, "falsch": 0.0, "wahr": 1.0, "faux": 0.0, "vrai": 1.0}

_MONTH = f"(?:{'|'.join(MONTHS)})"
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
"""These rewrite quarters and other dates in a form that `DATE` knows."""
_CLOCK = r"(?P<hour>[0-9]{1,2}):(?P<minute>[0-5]?[0-9])(?::(?P<second>[0-6]?[0-9](?:[.,][0-9]+|:[0-9]{3})?))?"
_HALF = r"(?: ?(?P<half>[ap])\.?m\.?)?"
_ZONE = r"(?: ?(?:z|utc|gmt)?(?:(?P<zone_hours>[+-][0-9]{2}):?(?P<zone_minutes>[0-9]{2})?)?)"
DATE = (
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<a>[0-9]{{1,4}}|{_MONTH})(?P<mark>[-/.年년 ]|[.년] )(?P<b>[0-9]{{1,4}}|{_MONTH})"
    r"(?:(?:[-/.月월 ]|[,.월] )(?P<c>[0-9]{1,4})[日일.]?|[月월])?"
    rf"(?:(?:t|,? +|_){_CLOCK}{_HALF}{_ZONE})?"
)
TIME = (
    r"(?i)(?P<sign>[-−])?(?:(?:(?P<days>[0-9]{1,5}) days?,? \+?)?(?P<hour>[0-9]{1,7}):"
    r"(?:(?P<minute>[0-5]?[0-9]):(?P<second>[0-6]?[0-9](?:[.,][0-9]+)?)|(?P<last_minute>[0-5][0-9]))"
    rf"{_HALF}|(?P<laps>[0-9]{{1,3}}):(?P<lap_seconds>[0-5][0-9][.,][0-9]+))"
)

SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+", strict=True))
TIMES_TEN = rf" ?[x×*·] ?10(?:\^([+-]?[0-9]+)|([{''.join(SUPERSCRIPTS)}]+))"
_DIGITS = (
    rf"(?:[0-9]{{1,3}}(?:{GROUP_MARK}[0-9]{{3}})+|[0-9]{{1,3}}(?:[.,][0-9]{{2,3}})*[.,][0-9]{{3}}|[0-9]+)"
)
_NUMBER = (
    rf"\(?[+-]? ?(?:{CURRENCY}\s?)?[+-]?(?:{_DIGITS}(?:[.,][0-9]*)?|[.,][0-9]+)"
    rf"(?:[eE][+-]?[0-9]+|{TIMES_TEN}|[dD][+-]?[0-9]{{2,3}})?(?:\s?(?:[%°]|{CURRENCY}))?[-)]?"
)
SUFFIX = rf"{COMPOUND_UNIT}|{MULTIPLIER}|/ [0-9]+|[^\W\d_][^\s\d]{{0,11}}"
"""A number may be followed by a unit, a flag, the full marks of a score, or any one word."""
ACCOUNTS_ZERO = rf"{CURRENCY}\s*-|-\s*{CURRENCY}"
_is_nothing = re.compile(ACCOUNTS_ZERO).fullmatch
_is_plain = re.compile(r"-?[0-9]+(?:\.[0-9]+)?").fullmatch
_LONGEST_DATE = 60
_NARROWED = str.maketrans(WIDE_CHARACTERS)
_is_number, _is_time = re.compile(rf"{_NUMBER}\s?{FOOTNOTE}?").fullmatch, re.compile(TIME).fullmatch
_match_measure = re.compile(rf"(?P<number>{_NUMBER})(?P<space>\s?)(?P<suffix>{SUFFIX}){FOOTNOTE}?").fullmatch
is_unit = re.compile(rf"{COMPOUND_UNIT}|{MULTIPLIER}").fullmatch
_RESPELLINGS = [(re.compile(old), re.sub(r"\$\{(.)\}", r"\\g<\1>", new)) for old, new in RESPELLINGS]
_match_date = re.compile(DATE).fullmatch
_is_missing, _is_censored = re.compile(MISSING).fullmatch, re.compile(CENSORED).fullmatch

LOOKS_LIKE_A_VALUE = rf"^\s*(?:{_NUMBER}\s?\S{{0,6}}|-?[0-9]+[-/.:][0-9]+[-/.:][0-9].*)\s*$"
"""This is a quick test for whole columns. What it misses is looked at cell by cell."""


class Cell(Enum):
    EMPTY = auto()
    GAP = auto()
    """This is a spelling of "missing", or a censored reading such as <LOD."""
    NUMBER = auto()
    MEASURE = auto()
    """This is a number with a unit or a flag after it."""
    DATE = auto()
    TIME = auto()
    TEXT = auto()


VALUES = (Cell.NUMBER, Cell.MEASURE, Cell.DATE, Cell.TIME)


def classify(text: str) -> Cell:
    """`text` has been stripped."""
    if not text:
        return Cell.EMPTY
    if _is_plain(text) or _is_number(
        text if text.isascii() and text[0] != "=" else re.sub(WRAPPING, "", text.translate(_NARROWED))
    ):
        return Cell.NUMBER
    if _is_nothing(text):
        return Cell.NUMBER
    if _is_missing(text) or _is_censored(text):
        return Cell.GAP
    if _is_time(text):
        return Cell.TIME
    if _is_date(text):
        return Cell.DATE
    # Without a space, a unit or a fraction it is more likely a name, such as 3b.
    measure = _match_measure(text.translate(_NARROWED))
    is_measure = measure and (
        measure["space"]
        or is_unit(measure["suffix"])
        or measure["suffix"] in ("S", "E")
        or not measure["number"].isdigit()
    )
    return Cell.MEASURE if is_measure else Cell.TEXT


def classify_all(texts: list[str]) -> list[Cell]:
    return [Cell.NUMBER] * len(texts) if all(map(_is_plain, texts)) else [*map(classify, texts)]


def _is_date(text: str) -> bool:
    if not len("1/2024") <= len(text) <= _LONGEST_DATE:
        return False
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
    if match["mark"] == " ":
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
