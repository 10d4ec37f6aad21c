"""This is the report: one HTML file, with its pictures inside, that prints well."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from html import escape

from ...base.formatting import printable
from ...base.messages import tr
from ...base.progress import checkpoint
from ...charts.catalogue import charts_of
from ...charts.diagnostics import usual_diagnostics
from ...charts.figure import Draw, Figure
from ...reports import summary
from ...reports.results import all_sheets
from ...reports.sheet import Sheet
from ...reports.small_data import small_data
from ...workspace.state import State
from .sheets import html_language, html_table

_STYLE = """
body { font: 10.5pt/1.45 system-ui, sans-serif; color: #1c2330;
  max-width: 48em; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.7em; margin: 0 } h2 { font-size: 1.1em; margin: 1.6em 0 .4em; break-after: avoid }
.equation { font-size: 1.25em; margin: .8em 0; overflow-wrap: anywhere }
.note { color: #566072; margin: .25em 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; border-block: 1px solid #1c2330 }
th { border-bottom: 1px solid #aab2c0 } th, td { padding: .2em .7em } tr, img { break-inside: avoid }
img { max-width: 100%; margin-top: 1em } section.short { break-inside: avoid }
@page { margin: 18mm } @media print { body { margin: 0; max-width: none } }
"""
_SHORT_ROWS = 25


def _notes(notes: Sequence[str]) -> str:
    return "".join(f'<p class="note">{escape(note)}</p>\n' for note in notes)


def _section(sheet: Sheet) -> str:
    table = html_table(sheet) if sheet.rows else ""
    kind = "short" if len(sheet.rows) <= _SHORT_ROWS else "long"
    return f'<section class="{kind}"><h2>{escape(sheet.title)}</h2>\n{table}{_notes(sheet.notes)}</section>\n'


def _picture(title: str, png: bytes, width: str) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img style="width: {width}" alt="{escape(title)}" src="{source}">'


def _pictures(state: State, draw: Draw, styled: Figure) -> list[str]:
    """The first picture is the figure as it is styled. The others are diagnostics, two to a row."""
    charts = charts_of(state)
    extra = [
        *(["coefficients"] if state.document.kept else []),
        *(n for n in ("path", "validation") if n in charts),
    ]
    small = replace(Figure(**vars(styled.style)), width=85, height=65, dpi=220, text_size=None, legend="auto")
    figures = [replace(styled, dpi=min(styled.dpi, 40_000 / styled.width))]
    figures += [replace(small, plot=n, title=charts[n][0]) for n in usual_diagnostics(state.fit) + extra]
    pictures = []
    for done, figure in enumerate(figures):
        checkpoint(done / (len(figures) + 1))
        png = draw(figure, state, ".png")
        pictures.append(_picture(figure.title or tr("Fit"), png, "50%" if done else f"{figure.width:g}mm"))
    return pictures


def html_report(state: State, draw: Draw, figure: Figure) -> str:
    inference, source = state.required(), state.document.source
    fit, (plot, *diagnostics) = inference.fit, _pictures(state, draw, figure)
    origin = tr("Source: {name}. Made with Slopewise on {date}.", name=source.name, date=date.today())
    notes = [origin, summary.account(fit), *map(str, source.notes), *filter(None, [source.example])]
    parts = (
        f'<!DOCTYPE html>\n<html lang="{html_language()}"><head><meta charset="utf-8">',
        f"<title>{escape(source.name)}</title><style>{_STYLE}</style></head><body>",
        f"<h1>{escape(tr('Regression of {response}', response=fit.response_name))}</h1>",
        _notes(notes),
        f'<p class="equation">{"<br>".join(map(escape, fit.equations()))}</p>',
        _notes(summary.model_notes(inference)),
        plot,
        *map(_section, all_sheets(state, details=True)),
        f'<section class="short"><h2>{escape(tr("Diagnostics"))}</h2>{"".join(diagnostics)}</section>',
        *map(_section, small_data(fit)),
        "</body></html>\n",
    )
    return printable("\n".join(parts))
