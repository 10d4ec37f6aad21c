"""These keep models by name, go back to one, and pick one from a search."""

from dataclasses import replace
from itertools import count

from ..analyses.selection.ranking import Ranked, ranking
from ..base.errors import InputError
from ..base.formatting import printable
from ..base.messages import tr
from ..data.table import Table
from ..design.selection import Selection
from ..fitting.spec import Spec
from ..methods.catalogue import USUAL_METHOD
from ..workspace.document import Document, Kept


def keep(document: Document, name: str = "", spec: Spec | None = None) -> Document:
    """Keep the live model, unless another is given."""
    spec = spec or document.spec
    spec.formula(document.table)
    if same := next((kept for kept in document.kept if kept.beside(spec) == spec), None):
        raise InputError(tr("This model is kept already, as “{name}”.", name=same.name))
    taken = {kept.name for kept in document.kept}
    free = next(n for i in count(len(taken) + 1) if (n := tr("Model {number}", number=i)) not in taken)
    if spec.method != USUAL_METHOD and spec.method.label not in taken:
        free = spec.method.label
    return replace(document, kept=(*document.kept, Kept.of(_checked(document, name or free), spec)))


def _checked(document: Document, name: str) -> str:
    if not (name := printable(" ".join(name.split()))):
        raise InputError(tr("A model needs a name."))
    if any(kept.name == name for kept in document.kept):
        raise InputError(tr("There is a model “{name}” already.", name=name))
    return name


def renamed(document: Document, old: str, new: str) -> Document:
    if old == new:
        return document
    new = _checked(document, new)
    return replace(document, kept=tuple(replace(k, name=new) if k.name == old else k for k in document.kept))


def without(document: Document, name: str) -> Document:
    return replace(document, kept=tuple(kept for kept in document.kept if kept.name != name))


def back_to(document: Document, name: str) -> Document:
    spec = next((kept.beside(document.spec) for kept in document.kept if kept.name == name), document.spec)
    return document.with_spec(spec)


def with_ranked(spec: Spec, selection: Selection, chosen: Ranked, *, is_first: bool) -> Spec:
    if not chosen.terms:
        raise InputError(tr("That model is only the mean; a fit needs a predictor."))
    return replace(
        spec, terms=chosen.terms, selection=replace(selection, size=None if is_first else chosen.size)
    )


def selected(spec: Spec, table: Table, selection: Selection) -> Spec:
    """Take the search's answer, or if that has no predictor, the best model that has one."""
    ranked = ranking(table, spec.candidates(table, selection), selection.search, selection.criterion)
    if (chosen := next((one for one in ranked if one.terms), None)) is None:
        raise InputError(tr("None of these predictors explains any of the response."))
    return with_ranked(spec, selection, chosen, is_first=chosen is ranked[0])
