"""Kept models are fitted to the rows that all of them, and the live one, can use."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from ..base.errors import InputError
from ..data.table import Table
from ..design.terms import Variable
from ..fitting.outcome import Outcome, refit
from ..fitting.spec import Spec
from .document import Document, Kept


@dataclass(frozen=True, eq=False)
class SideBySide:
    table: Table
    live: Spec
    kept: tuple[Kept, ...]
    outcomes: Mapping[str | None, Outcome]
    """They are by name. The live model has none, and is there only if it is not a kept one."""

    @staticmethod
    def of(
        document: Document,
        earlier: SideBySide | None = None,
        budget: float = math.inf,
        *,
        in_gesture: bool = False,
    ) -> SideBySide:
        """Any thread may call this."""
        table, live = document.table, document.spec
        specs: dict[str | None, Spec] = {kept.name: kept.beside(live) for kept in document.kept}
        if specs and live not in specs.values():
            specs[None] = live
        needs, known = _needs(table, [*specs.values()]), earlier.outcomes if earlier else {}
        outcomes = {}
        for name, own in specs.items():
            spec, last = replace(own, also_needs=needs), known.get(name)
            spec = last.spec if last and last.spec == spec else spec  # It has its formula already.
            outcomes[name] = refit(table, spec, last, budget=budget / len(specs), in_gesture=in_gesture)
        return SideBySide(table, live, document.kept, outcomes)

    def is_of(self, document: Document, in_gesture: bool) -> bool:
        if self.kept != document.kept:
            return False
        is_finished = in_gesture or not any(outcome.rough for outcome in self.outcomes.values())
        return not self.kept or (self.table is document.table and self.live == document.spec and is_finished)


def _needs(table: Table, specs: list[Spec]) -> tuple[Variable, ...]:
    needs: list[Variable] = []
    for spec in specs:
        with suppress(InputError):
            needs += spec.formula(table).variables
    return tuple(sorted(set(needs), key=repr))


NONE_KEPT = SideBySide(Table((), 0, ()), Spec(), (), {})
