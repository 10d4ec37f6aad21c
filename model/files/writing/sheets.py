"""These write a `Sheet` in each text format."""

import csv
import html
import io
import re
import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import starmap

from ...base.formatting import DASH, SUPERSCRIPTS, lowered, printable
from ...base.formula_guard import guarded
from ...reports.sheet import Entry, Sheet, for_reading, in_full

DIGITS = 6
"""Formats that people read get so many digits. Those that programs read get every digit."""

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "−": "$-$",
    "✓": "$\\surd$",
    "λ": "$\\lambda$",
    DASH: "---",
}


def _for_spreadsheet(decimal: str, entry: Entry) -> str:
    return guarded(entry) if isinstance(entry, str) else in_full(entry).replace(".", decimal)


def delimited(sheet: Sheet, delimiter: str = ",", decimal: str = ".") -> str:
    cell = partial(_for_spreadsheet, decimal)
    text = io.StringIO()
    rows = [sheet.headers, *sheet.rows] if sheet.headers else sheet.rows
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return text.getvalue()


def _lines(sheet: Sheet, escape: Callable[[str], str]) -> list[list[str]]:
    """Return headers and rows, padded to equal widths."""

    def width(text: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)

    rows = [
        [escape(printable(" ".join(for_reading(e, DIGITS).split()))) for e in row]
        for row in (sheet.headers, *sheet.rows)
    ]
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
    table = ["  ".join(row).rstrip() for row in _lines(sheet, str)] if sheet.headers else []
    return printable("\n".join([sheet.title, *table, *sheet.notes])) + "\n"


def markdown(sheet: Sheet) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|~&$#!])", r"\\\1", text)

    header, *rows = _lines(sheet, escape)
    rule = [
        ("-" * max(len(h) - 1, 2)) + (":" if n else "-") for h, n in zip(header, sheet.numeric, strict=True)
    ]
    table = "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
    return table + "".join(f"\n{escape(note)}\n" for note in sheet.notes)


def latex(sheet: Sheet) -> str:
    def escape(text: str) -> str:
        if number := re.fullmatch(r"(< |\()?(-?[0-9.]+)(?:e(-?[0-9]+))?(\))?(\*{1,3})?", text):
            before, digits, power, after, stars = number.groups("")
            power, stars = power and f" \\times 10^{{{power}}}", stars and f"{{}}^{{{stars}}}"
            return f"${before}{digits}{power}{after}{stars}$"
        escaped = "".join(_LATEX.get(character, character) for character in text)
        return re.sub(f"[{SUPERSCRIPTS}]+", lambda found: f"$^{{{lowered(found[0])}}}$", escaped)

    header, *rows = (f"{' & '.join(row)} \\\\" for row in _lines(sheet, escape))
    alignment = "".join("r" if numeric else "l" for numeric in sheet.numeric)
    notes = [
        f"\\multicolumn{{{len(alignment)}}}{{l}}{{\\footnotesize {escape(n)}}} \\\\" for n in sheet.notes
    ]
    lines = [f"\\begin{{tabular}}{{{alignment}}}", r"\hline", header, r"\hline", *rows, r"\hline", *notes]
    return "\n".join([*lines, r"\end{tabular}", ""])


def html_table(sheet: Sheet, spell: Callable[[Entry], str] = lambda entry: for_reading(entry, DIGITS)) -> str:
    sides = ["right" if numeric else "left" for numeric in sheet.numeric]
    head = "".join(
        f'<th align="{s}">{html.escape(spell(h))}</th>' for h, s in zip(sheet.headers, sides, strict=True)
    )

    def cell(place: int, entry: Entry) -> str:
        side = sides[place] if sides else "left" if isinstance(entry, str) else "right"
        return f'<td align="{side}">{html.escape(spell(entry))}</td>'

    rows = ("".join(starmap(cell, enumerate(row))) for row in sheet.rows)
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f"<table>{f'<thead><tr>{head}</tr></thead>' if head else ''}\n<tbody>{body}</tbody></table>\n"


def html_page(sheet: Sheet) -> str:
    """Word opens this as a table with the three rules of a paper."""
    style = (
        "table { border-collapse: collapse; border-block: 1px solid } "
        "th { border-bottom: 1px solid } th, td { padding: 1px 9px }"
    )
    notes = "".join(f"<p><small>{html.escape(note)}</small></p>\n" for note in sheet.notes)
    head = f'<meta charset="utf-8"><title>{html.escape(sheet.title)}</title><style>{style}</style>'
    return printable(f"<!DOCTYPE html>\n{head}\n{html_table(sheet)}{notes}")


def clipboard_html(sheet: Sheet, decimal: str = ".") -> str:
    """Word makes a table of this, and Excel reads it in place of the text, so it is guarded too."""
    return f'<meta charset="utf-8">{html_table(sheet, partial(_for_spreadsheet, decimal))}'
