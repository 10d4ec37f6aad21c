"""This lists the models that a search has found, the best first."""

from ..analyses.selection.ranking import Ranked, ranking
from ..base.messages import tr
from ..data.table import Table
from ..design.naming import term_name
from ..design.selection import CRITERIA, SEARCHES, Selection
from ..fitting.spec import Spec
from .sheet import Share, Sheet

_FEW_TERMS = 5


def ranked_models(table: Table, spec: Spec, selection: Selection) -> list[Ranked]:
    return ranking(table, spec.candidates(table, selection), selection.search, selection.criterion)


def _terms_text(table: Table, one: Ranked, selection: Selection) -> str:
    """Name the terms, or those that it lacks if they are far fewer."""
    own, lacking = (
        [term_name(table, term) for term in terms]
        for terms in (one.terms, [term for term in selection.candidates if term not in one.terms])
    )
    if len(own) > max(_FEW_TERMS, len(lacking)):
        return tr("all but {names}", names=", ".join(lacking)) if lacking else tr("all")
    return ", ".join(own) or tr("no predictor")


def selection_table(table: Table, spec: Spec, selection: Selection) -> Sheet:
    ranked, name = ranked_models(table, spec, selection), CRITERIA[selection.criterion]
    rows = [
        (
            "✓" if {*one.terms} == {*spec.terms} else "",
            one.size,
            one.criterion,
            Share(one.adj_r_squared),
            _terms_text(table, one, selection),
        )
        for one in ranked
    ]
    notes = [
        tr(
            "These are the best models of each size, all on the same rows. A lower {name} is better.",
            name=name,
        )
    ]
    if selection.search == "stepwise":
        notes = [
            tr("The search ends at the first model. The others come from dropping one term after another.")
        ]
    if not ranked[0].terms:
        notes.append(tr("By {name}, no predictor does better than none.", name=name))
    return Sheet(
        SEARCHES[selection.search], ("", tr("Slopes"), name, tr("Adj. R²"), tr("Terms")), rows, notes
    )


def selection_record(table: Table, spec: Spec, selection: Selection) -> dict[str, object]:
    models = [
        {
            "terms": [term_name(table, term) for term in one.terms],
            "size": one.size,
            selection.criterion: one.criterion,
            "adj_r_squared": one.adj_r_squared,
        }
        for one in ranked_models(table, spec, selection)
    ]
    return {"selection": {"search": selection.search, "criterion": selection.criterion, "models": models}}
