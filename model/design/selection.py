"""A selection records that a model's terms were picked from candidates, and by what search."""

from dataclasses import dataclass
from typing import Literal

from ..base.messages import tr
from .terms import Term

Search = Literal["best", "stepwise"]
Criterion = Literal["bic", "aic"]
SEARCHES: dict[Search, str] = {"best": tr("Best subsets"), "stepwise": tr("Stepwise")}
CRITERIA: dict[Criterion, str] = {"bic": tr("BIC"), "aic": tr("AIC")}


@dataclass(frozen=True)
class Selection:
    candidates: tuple[Term, ...]
    search: Search = "best"
    criterion: Criterion = "bic"
    size: int | None = None
    """The user took the best model with this many slopes. None is the search's own answer."""
