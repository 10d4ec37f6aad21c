"""These write a `Sheet` in each text format."""

import csv
import html
import io
import re
import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import starmap

from ...base.formatting import printable
from ...base.formula_guard import guarded
from ...base.messages import english, is_for_programs, language
from ...reports.rounding import rounded
from ...reports.sheet import Entry, Sheet, Spelled, for_reading, in_full

DIGITS = 5
"""Formats that people read get so many digits. Those that programs read get every digit."""


def _for_spreadsheet(decimal: str, entry: Entry) -> str:
    if isinstance(entry, Spelled) and entry.text.startswith("("):
        return f"[{entry.text[1:-1].replace('.', decimal)}]"  # (5) would be -5.
    if isinstance(entry, str):
        return guarded(english(entry) if is_for_programs() else entry)
    text = in_full(entry).replace(",", "").replace(".", decimal)
    return text.replace("-", "−", 1) if re.fullmatch(r"-.*\*", text) else text  # -5* would be a formula.


def delimited(sheet: Sheet, delimiter: str = ",", decimal: str = ".") -> str:
    cell = partial(_for_spreadsheet, decimal)
    text = io.StringIO()
    rows = [sheet.headers, *sheet.rows] if sheet.headers else sheet.rows
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return text.getvalue()


def padded_lines(
    sheet: Sheet, escape: Callable[[str], str], blank: Callable[[str], str] = lambda tail: " " * len(tail)
) -> list[list[str]]:
    """Return headers and rows, padded to equal widths. `blank` makes a space as wide as a text."""

    def cell(entry: Entry) -> str:
        text = escape(printable(" ".join(for_reading(entry).split())))
        return text + blank(entry.tail) if isinstance(entry, Spelled) and entry.tail else text

    def width(text: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)

    rows = [[*map(cell, row)] for row in (sheet.headers, *rounded(sheet, DIGITS).rows)]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    shapes = [*zip(widths, sheet.numeric, strict=True)]
    return [
        [
            (" " * (w - width(t)) + t) if right else t + " " * (w - width(t))
            for t, (w, right) in zip(row, shapes, strict=True)
        ]
        for row in rows
    ]


def plain_text(sheet: Sheet) -> str:
    table = ["  ".join(row).rstrip() for row in padded_lines(sheet, str)] if sheet.headers else []
    return printable("\n".join([sheet.title, *table, *sheet.notes])) + "\n"


def markdown(sheet: Sheet) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|~&$#!])", r"\\\1", text)

    header, *rows = padded_lines(sheet, escape)
    rule = [
        ("-" * max(len(h) - 1, 2)) + (":" if n else "-") for h, n in zip(header, sheet.numeric, strict=True)
    ]
    table = "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
    return table + "".join(f"\n{escape(note)}\n" for note in sheet.notes)


def html_table(sheet: Sheet, spell: Callable[[Entry], str] | None = None) -> str:
    """Without a way to `spell` them, the figures are rounded."""
    if spell is None:
        return html_table(rounded(sheet, DIGITS), for_reading)
    sides = ["right" if numeric else "left" for numeric in sheet.numeric]
    head = "".join(
        f'<th align="{s}">{html.escape(spell(h))}</th>' for h, s in zip(sheet.headers, sides, strict=True)
    )

    def cell(place: int, entry: Entry) -> str:
        side = sides[place] if sides else "left" if isinstance(entry, str) else "right"
        room = ""
        if isinstance(entry, Spelled) and entry.tail:
            ems = 0.7 + 0.56 * len(entry.tail) - 0.28 * entry.tail.count(".")
            room = f' style="padding-right: {ems:.2f}em"'
        whole = "" if isinstance(entry, str) else " nowrap"  # A browser would break < 0.0001 in two.
        return f'<td align="{side}"{whole}{room}>{html.escape(spell(entry))}</td>'

    rows = ("".join(starmap(cell, enumerate(row))) for row in sheet.rows)
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f"<table>{f'<thead><tr>{head}</tr></thead>' if head else ''}\n<tbody>{body}</tbody></table>\n"


def html_language() -> str:
    """A browser needs it to choose between the Chinese and the Japanese forms of a character."""
    return language().replace("_", "-")


def html_page(sheet: Sheet) -> str:
    """Word opens this as a table with the three rules of a paper."""
    style = (
        "table { border-collapse: collapse; border-block: 1px solid } "
        "th { border-bottom: 1px solid } th, td { padding: 1px .7em }"
    )
    notes = "".join(f"<p><small>{html.escape(note)}</small></p>\n" for note in sheet.notes)
    head = f'<meta charset="utf-8"><title>{html.escape(sheet.title)}</title><style>{style}</style>'
    return printable(f'<!DOCTYPE html>\n<html lang="{html_language()}">{head}\n{html_table(sheet)}{notes}')


def clipboard_html(sheet: Sheet, decimal: str = ".") -> str:
    """Word makes a table of this, and Excel reads it in place of the text, so it is guarded too."""
    style = "<style>td, th { padding: 1px .7em }</style>"
    return f'<meta charset="utf-8">{style}{html_table(sheet, partial(_for_spreadsheet, decimal))}'
