"""This is a sum over blocks that is redone in a few steps when one block changes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar


class Summable(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


T = TypeVar("T", bound=Summable)


@dataclass(frozen=True)
class SumTree(Generic[T]):
    """Nothing is ever subtracted, so the total never drifts from that of a fresh pass."""

    levels: tuple[list[T], ...] = ()

    @property
    def total(self) -> T:
        return self.levels[-1][0]

    def updated(self, count: int, leaves: dict[int, T]) -> SumTree[T]:
        """Return a tree of `count` leaves. `leaves` has each one that is new or changed."""
        levels = [self._level(0, count, leaves)]
        changed = set(leaves)
        if self.levels and len(self.levels[0]) != count:
            changed.add(count - 1)
        while len(below := levels[-1]) > 1:
            changed = {index // 2 for index in changed}
            sums = {
                i: below[2 * i] + below[2 * i + 1] if 2 * i + 1 < len(below) else below[2 * i]
                for i in changed
            }
            levels.append(self._level(len(levels), (len(below) + 1) // 2, sums))
        return SumTree(tuple(levels))

    def _level(self, depth: int, count: int, fresh: dict[int, T]) -> list[T]:
        nodes = self.levels[depth][:count] if depth < len(self.levels) else []
        nodes += [fresh[index] for index in range(len(nodes), count)]
        for index, node in fresh.items():
            nodes[index] = node
        return nodes
