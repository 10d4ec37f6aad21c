"""People expect names in the calendar's order if they are months or weekdays, or else the alphabet's."""

import re
import unicodedata
from collections.abc import Collection

MONTHS = (
    "jan(?:uary?|v|vier|eiro)?|jän(?:ner)?|ene(?:ro)?|gen(?:naio)?|januari|0?1月|一月",
    "feb(?:ruary?|rero|braio|ruari)?|f[eé]vr?(?:ier|ereiro)?|0?2月|二月",
    "mar(?:ch|s|zo|ço)?|märz?|mrz|maart|mrt|0?3月|三月",
    "apr(?:il|ile)?|avr(?:il)?|abr(?:il)?|0?4月|四月",
    "ma[yij]o?|mag(?:gio)?|mei|0?5月|五月",
    "jun(?:e|io?|ho)?|juin|giu(?:gno)?|0?6月|六月",
    "jul(?:y|io?|ho)?|juil(?:let)?|lug(?:lio)?|0?7月|七月",
    "aug(?:ust|ustus|usti)?|ao[uû]t|ago(?:sto)?|0?8月|八月",
    "sep(?:t|tember|tembre|tiembre)?|set(?:tembre|embro)?|0?9月|九月",
    "o[ck]t(?:ober|obre|ubre)?|ott(?:obre)?|out(?:ubro)?|10月|十月",
    "nov(?:ember|embre|iembre|embro)?|11月|十一月",
    "d[eé][cz](?:ember|embre|embro)?|dic(?:iembre|embre)?|12月|十二月",
)
_WEEKDAYS = (
    "mon?(?:day|tag)?|lun(?:di|es|edì)?|(?:星期|周|週)一|月曜?日?",
    "tue?s?(?:day)?|di(?:enstag)?|mar(?:di|tes|tedì)?|(?:星期|周|週)二|火曜?日?",
    "wed?(?:nesday)?|mi(?:ttwoch|é|ércoles)?|mer(?:credi|coledì)?|(?:星期|周|週)三|水曜?日?",
    "thu?(?:rs?)?(?:day)?|do(?:nnerstag)?|jeu(?:di)?|jue(?:ves)?|gio(?:vedì)?|(?:星期|周|週)四|木曜?日?",
    "fri?(?:day)?|freitag|ven(?:dredi|erdì)?|vie(?:rnes)?|(?:星期|周|週)五|金曜?日?",
    "sat?(?:urday)?|sam(?:stag|edi)?|s[aá]b(?:ado|ato)?|(?:星期|周|週)六|土曜?日?",
    "sun?(?:day)?|so(?:nntag)?|dim(?:anche)?|dom(?:ingo|enica)?|(?:星期|周|週)[日天]|日曜?日?",
)
# Chinese names its groups with these, where English has A, B and C, or low and high.
_SERIES = tuple(
    tuple(f"第?{sign}[组組班级級类類等]?" for sign in signs)
    for signs in ("甲乙丙丁戊己庚辛壬癸", "一二三四五六七八九十", "低中高")
)
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def in_natural_order(names: Collection[str]) -> list[str]:
    """Case and accents count only where names are otherwise equal, and small letters go first, as in R."""
    ordered = sorted(names, key=lambda name: (_base_letters(name), name.casefold(), name.swapcase()))
    for calendar in (MONTHS, _WEEKDAYS, *_SERIES):
        if all(place_in(calendar, name) for name in ordered):
            return sorted(ordered, key=lambda name: place_in(calendar, name))
    return ordered


def place_in(calendar: tuple[str, ...], name: str) -> int:
    """Count from 1, and give 0 for a name that is not in the calendar."""
    return next((i for i, names in enumerate(calendar, 1) if re.fullmatch(rf"(?i)(?:{names})\.?", name)), 0)


def _base_letters(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_UNACCENTED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
