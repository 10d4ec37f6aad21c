"""The cross-products of [X y] are kept by block, so that an edit sums only the blocks that it touches."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from ..base.pairs import Pair
from ..data.table import Table
from .basis import Basis
from .effort import Effort
from .rows import Rows
from .sum_tree import SumTree

_PRECISE_COST = 6
_PRODUCTS_PER_VALUE = 24
"""BLAS makes this many products in the time that numpy takes to pass over one value."""


@dataclass(frozen=True)
class CrossProducts:
    basis: Basis
    precise: bool
    table: Table | None = None
    """This is the version that has been summed, if any has."""
    tree: SumTree[Pair] = field(default_factory=SumTree)

    @property
    def total(self) -> Pair:
        """This is [X y]ᵀ W [X y], of shape (p + 1, p + 1)."""
        return self.tree.total

    def of(self, table: Table, used_in: Callable[[int], Rows], effort: Effort) -> CrossProducts:
        """Return the cross-products of another version of the table, given the used rows of each block."""
        basis, formula = self.basis, self.basis.formula
        blocks = formula.changed_blocks(table, self.table)
        width = len(basis.regressors) + 1
        values = sum(map(table.block_length, blocks)) * width * (_PRECISE_COST if self.precise else 1)
        effort.spend(values * (1 + width / 2 / _PRODUCTS_PER_VALUE))
        leaves = {index: basis.products(used_in(index), precise=self.precise) for index in blocks}
        return CrossProducts(basis, self.precise, table, self.tree.updated(len(table.blocks), leaves))
