"""The report: one HTML file, with its pictures inside, that prints well."""

import base64
from collections.abc import Sequence
from datetime import date
from html import escape

from ...base.formatting import printable
from ...reports import summary
from ...reports.equation import equation
from ...reports.full import all_sheets
from ...reports.sheet import Sheet
from ...workspace.state import State
from .sheets import html_table

_STYLE = """
body { font: 10.5pt/1.45 system-ui, sans-serif; color: #1c2330;
  max-width: 48em; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.7em; margin: 0 } h2 { font-size: 1.1em; margin: 1.6em 0 .4em; break-after: avoid }
.equation { font-size: 1.25em; margin: .8em 0; overflow-wrap: anywhere }
.note { color: #566072; margin: .25em 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; border-block: 1px solid #1c2330 }
th { border-bottom: 1px solid #aab2c0 } th, td { padding: .2em .7em } tr, img { break-inside: avoid }
img { width: 100%; margin-top: 1em } img.half { width: 50% } section.short { break-inside: avoid }
@page { margin: 18mm } @media print { body { margin: 0; max-width: none } }
"""
_SHORT_ROWS = 25


def _notes(notes: Sequence[str]) -> str:
    return "".join(f'<p class="note">{escape(note)}</p>\n' for note in notes)


def _section(sheet: Sheet) -> str:
    table = html_table(sheet) if sheet.rows else ""
    kind = "short" if len(sheet.rows) <= _SHORT_ROWS else "long"
    return f'<section class="{kind}"><h2>{escape(sheet.title)}</h2>\n{table}{_notes(sheet.notes)}</section>\n'


def _picture(title: str, png: bytes, kind: str) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img class="{kind}" alt="{escape(title)}" src="{source}">'


def html_report(state: State, pictures: Sequence[tuple[str, bytes]]) -> str:
    """The first picture is the fit; the others are diagnostics, two to a row."""
    inference, source = state.required(), state.document.source
    coefficients, *others = all_sheets(state, details=True)
    origin = [
        f"Source: {source.name}. Made with Slopewise on {date.today()}.",
        summary.account(inference.fit),
    ]
    diagnostics = "".join(_picture(*picture, "half") for picture in pictures[1:])
    return printable(
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f"<title>{escape(source.name)}</title><style>{_STYLE}</style></head><body>\n"
        f"<h1>Regression of {escape(inference.fit.response_name)}</h1>\n"
        f"{_notes([*origin, *map(str, source.notes), *filter(None, [source.example])])}"
        f'<p class="equation">{escape(equation(inference.fit))}</p>\n{_notes(summary.model_notes(inference))}'
        f"{_picture(*pictures[0], 'whole')}\n{_section(coefficients)}{''.join(map(_section, others))}"
        f'<section class="short"><h2>Diagnostics</h2>{diagnostics}</section>\n'
        "</body></html>\n"
    )
