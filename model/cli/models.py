"""These apply the options that concern more than one model: those to keep beside it, and a search."""

from argparse import Namespace
from dataclasses import replace

from ..base.errors import InputError
from ..base.messages import tr
from ..design.parsing import parse_terms
from ..design.selection import Selection
from ..editing import kept_edits
from ..workspace.document import Document


def with_kept(document: Document, arguments: Namespace) -> Document:
    """Each has the live model's options, and terms of its own."""
    for text in arguments.keep or ():
        name, sign, terms = text.partition("=")
        if not sign:
            raise InputError(tr("Write --keep as NAME=TERM+TERM, such as small=x1+x2."))
        spec = replace(document.spec, terms=parse_terms(document.table, terms), selection=None)
        document = kept_edits.keep(document, name, spec)
    return document


def with_selection(document: Document, arguments: Namespace) -> Document:
    spec, known = document.spec, document.spec.selection
    if not (arguments.select or (arguments.criterion and known)):
        if arguments.criterion:
            raise InputError(tr("--criterion is for --select."))
        return document
    known = known or Selection(spec.terms)
    selection = Selection(
        known.candidates, arguments.select or known.search, arguments.criterion or known.criterion
    )
    return replace(document, spec=kept_edits.selected(spec, document.table, selection))
