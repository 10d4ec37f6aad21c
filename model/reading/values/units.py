"""These find the signs, units, flags and footnote marks around the numbers of a column."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np
import polars as pl

from ...base.arrays import Mask
from .spellings import (
    ACCOUNTS_ZERO,
    CURRENCY,
    FOOTNOTE,
    GROUP_MARK,
    MULTIPLIER,
    SUFFIX,
    SUPERSCRIPTS,
    TIMES_TEN,
    WIDE_CHARACTERS,
    WRAPPING,
    is_unit,
)

_AFTER = rf"^(?P<number>[^a-zA-Z/]*[0-9](?:[eEdD][+-]?[0-9]+)?[.,)-]?)(?P<space>\s?)(?P<suffix>{SUFFIX})$"
_SIGN = rf"\s?({CURRENCY}|%|[°º]$)\s?"
_SAME_UNITS = {
    spelling: unit
    for unit, spellings in {
        "h": "hr hrs hour hours",
        "min": "mins minute minutes",
        "s": "sec secs second seconds",
        "lb": "lbs",
    }.items()
    for spelling in spellings.split()
}
_FLAG = re.compile("[bcdefinprsuvz]{1,3}|[a-zA-Z]")


class Dressed:
    """This parts the texts of a column into bare numbers and what stands with them."""

    def __init__(self, texts: pl.Series, plain_count: int) -> None:
        """`plain_count` cells of the column have been read as numbers already."""
        self.bare = texts
        self.units = pl.repeat("", len(texts), eager=True)
        self.is_marked: Mask = np.zeros(len(texts), bool)
        """These have a flag or a footnote mark."""
        self.is_spelled = self.is_marked.copy()
        """These have a mark, or a unit in words."""
        if texts.str.contains(r"[^0-9.,eE+-]|[0-9][-eE]$").any():
            self._undress(texts.str.replace_many(WIDE_CHARACTERS).str.replace_all(WRAPPING, ""), plain_count)

    def _undress(self, texts: pl.Series, plain_count: int) -> None:
        texts = _with_exponents(_with_signs_for_compass_points(texts)).str.replace(
            f"^(?:{ACCOUNTS_ZERO})$", "0"
        )
        unmarked = texts.str.replace(rf"([^\s*#])\s?{FOOTNOTE}$", "${1}")
        marked = (texts != unmarked) & ~texts.str.contains("[a-zA-Z][²³]$")  # The ² of m² is no footnote.
        texts = unmarked.zip_with(marked, texts)
        signs = texts.str.extract(_SIGN).fill_null("")
        texts = texts.str.replace_all(_SIGN, "")
        parts = texts.str.extract_groups(_AFTER).struct.unnest()
        counts = Counter(dict(parts["suffix"].drop_nulls().value_counts().iter_rows()))
        bare_count = plain_count + int(texts.str.contains(r"^[-+(]?[0-9.,]+$").sum())
        flags, units = _flags_and_units(counts, bare_count)
        is_apart = (parts["space"] != "") | parts["number"].str.contains("[.,]")
        flagged = (parts["suffix"].is_in(flags) & is_apart).fill_null(False)
        with_unit = parts["suffix"].is_in([*units]).fill_null(False)
        self.units = parts["suffix"].replace(units).zip_with(with_unit, signs)
        self.is_marked = (marked | flagged).to_numpy()
        self.is_spelled = self.is_marked | with_unit.to_numpy()
        self.bare = _plain_signs(parts["number"].zip_with(flagged | with_unit, texts))


def _with_exponents(texts: pl.Series) -> pl.Series:
    if not (has_one := texts.str.contains(TIMES_TEN)).any():
        return texts
    return texts.str.replace(TIMES_TEN, "e${1}${2}").str.replace_many(SUPERSCRIPTS).zip_with(has_one, texts)


def _with_signs_for_compass_points(texts: pl.Series) -> pl.Series:
    """N, S and W are units too, so it takes a degree sign or both ends of an axis."""
    for plus, minus in ("NS", "EW"):
        pattern = rf"^([0-9.,]+)\s?[°º]?\s?([{plus}{minus}])$"
        found = texts.filter(texts.str.contains(pattern))
        if len(found) > len(texts) / 2 and (
            found.str.tail(1).n_unique() > 1 or found.str.contains("[°º]").all()
        ):
            return (
                texts.str.replace(pattern, "${2}${1}")
                .str.replace(f"^{plus}([0-9])", "${1}")
                .str.replace(f"^{minus}([0-9])", "-${1}")
            )
    return texts


def _flags_and_units(counts: Counter[str], bare_count: int) -> tuple[list[str], dict[str, str]]:
    """Tell which suffixes are flags, and give each unit its singular. Other words are left unread."""
    singular = {word: word[:-1] if len(word) > 3 and word.endswith("s") else word for word in counts}
    singular |= {word: _SAME_UNITS[word] for word in counts if word in _SAME_UNITS}
    mostly_bare = bare_count > counts.total()
    if len({*singular.values()}) == 1 and not bare_count:
        return [], singular
    lettered = [word for word in counts if _FLAG.fullmatch(word) and not re.fullmatch(MULTIPLIER, word)]
    if any(not is_unit(word) for word in lettered) and (bare_count or all(map(str.islower, lettered))):
        return lettered, {word: singular[word] for word in counts if is_unit(word) and word not in lettered}
    alone = len({*singular.values()}) == 1 and not mostly_bare
    return [], {word: singular[word] for word in counts if is_unit(word) or alone}


def _plain_signs(texts: pl.Series) -> pl.Series:
    texts = texts.str.replace(r"^(?:\((.*)\)|(.*[0-9])-|- (.*))$", "-${1}${2}${3}")
    texts = texts.str.replace(r"([0-9.,])[dD]([+-]?[0-9]{2,3})$", "${1}e${2}")
    spaced = texts.str.contains(rf"^[+-]?[0-9]{{1,3}}(?:{GROUP_MARK}[0-9]{{3}})+(?:[.,][0-9]*)?$")
    return texts.str.replace_all(GROUP_MARK, "").zip_with(spaced, texts) if spaced.any() else texts


def clashing_units(units: Counter[str], bare_are_shares: bool) -> list[str]:
    """Return the units that cannot share a column, commonest first. The empty one is that of bare numbers."""
    named = [unit for unit, _ in units.most_common() if unit]
    if len(named) != 1 or not units[""]:
        return named if len(named) > 1 else []
    unit = named[0]
    if unit == "%":
        is_clear = bare_are_shares
    elif re.fullmatch(MULTIPLIER, unit):
        is_clear = False
    else:  # Accounts give the currency in the first row alone.
        is_clear = units[unit] >= units[""] or not is_unit(unit) or unit in "°º"
    return [] if is_clear else [unit for unit, _ in units.most_common()]
