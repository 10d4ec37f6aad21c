"""This is a long array kept as immutable blocks, so that an edit copies one block and shares the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Ints
from ..base.progress import checkpoint

BLOCK_BITS = 14
BLOCK = 1 << BLOCK_BITS


def block_count(size: int) -> int:
    return -(-size // BLOCK)


@dataclass(frozen=True, eq=False)
class Blocks:
    """These hold values by slot. Whatever lies beyond a block's end, or in an absent block, is `fill`."""

    fill: np.generic
    parts: tuple[Array | None, ...] = ()

    def holding(self, values: Array) -> Blocks:
        """Return blocks of the same type that take over `values`: the caller must not write to it again."""
        values = np.ascontiguousarray(values, self.fill.dtype)
        return Blocks(self.fill, tuple(values[i : i + BLOCK] for i in range(0, len(values), BLOCK)))

    def part(self, index: int) -> Array | None:
        return self.parts[index] if index < len(self.parts) else None

    def stored(self) -> Iterator[tuple[int, Array]]:
        """Return the first slot and the values of each block that may hold more than `fill`."""
        return ((i * BLOCK, part) for i, part in enumerate(self.parts) if part is not None)

    def read(self, index: int, length: int) -> Array:
        """Return the first `length` values of a block. The caller must not write to them."""
        part = self.part(index)
        if part is not None and len(part) >= length:
            return part[:length]
        return self.copy_of(index, length)

    def copy_of(self, index: int, length: int) -> Array:
        """Return a writable copy of a block, cut or padded to `length`."""
        copy = np.full(length, self.fill)
        if (part := self.part(index)) is not None:
            copy[: len(part)] = part[:length]
        return copy

    def whole(self, size: int) -> Array:
        values = np.full(size, self.fill)
        for start, part in self.stored():
            values[start : start + len(part)] = part[: max(size - start, 0)]
        return values

    def at(self, slot: int) -> float:
        part, offset = self.part(slot >> BLOCK_BITS), slot % BLOCK
        value: float = (self.fill if part is None or offset >= len(part) else part[offset]).item()
        return value

    def take(self, slots: Ints) -> Array:
        return take_from([self], slots)[0]

    def put(self, slots: Ints, values: ArrayLike) -> Blocks:
        """These blocks with new values. A block that does not change keeps its identity."""
        given = np.broadcast_to(np.asarray(values, self.fill.dtype), slots.shape)
        changed = {}
        for index, where, offsets in _by_block(slots):
            old = self.part(index)
            part = self.copy_of(index, max(offsets[-1] + 1, 0 if old is None else len(old)))
            if differ(part[offsets], given[where]).any():
                part[offsets] = given[where]
                changed[index] = part
        return self.replacing(changed)

    def replacing(self, changed: dict[int, Array]) -> Blocks:
        if not changed:
            return self
        parts = [*self.parts, *[None] * (max(changed) + 1 - len(self.parts))]
        for index, part in changed.items():
            parts[index] = part
        return Blocks(self.fill, tuple(parts))

    def changed_since(self, earlier: Blocks) -> list[int]:
        if self is earlier:
            return []
        pairs = zip_longest(self.parts, earlier.parts)
        return [index for index, (new, old) in enumerate(pairs) if new is not old]

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for _, part in self.stored())


def take_from(arrays: Sequence[Blocks], slots: Ints) -> list[Array]:
    """Take the same slots from each array, and find their blocks only once."""
    places = (
        [(*place, int(place[2][-1]) + 1) for place in _by_block(slots)]
        if any(a.parts for a in arrays)
        else []
    )
    if len(places) == 1 and isinstance(places[0][1], slice):
        index, _, offsets, length = places[0]
        return [array.read(index, length)[offsets] for array in arrays]
    taken = [np.full(len(slots), array.fill) for array in arrays]
    for index, where, offsets, length in places:
        checkpoint()
        for values, array in zip(taken, arrays, strict=True):
            if array.part(index) is not None:
                values[where] = array.read(index, length)[offsets]
    return taken


def differ(a: Array, b: Array) -> Array:
    """Compare bit for bit, so that a missing value equals itself."""
    bits = f"u{a.itemsize}"
    result: Array = a.view(bits) != b.view(bits)
    return result


def _by_block(slots: Ints) -> Iterator[tuple[int, slice | Ints, Ints]]:
    """For each block that `slots` touch, give its index, their places in `slots` and their offsets."""
    if not len(slots):
        return
    order = None if len(slots) == 1 or (slots[1:] >= slots[:-1]).all() else np.argsort(slots)
    rising = slots if order is None else slots[order]
    first, last = int(rising[0]) >> BLOCK_BITS, int(rising[-1]) >> BLOCK_BITS
    if first == last:
        yield first, slice(None) if order is None else order, rising - first * BLOCK
        return
    cuts = rising.searchsorted(np.arange(first, last + 2) * BLOCK).tolist()
    for index, start, stop in zip(range(first, last + 1), cuts, cuts[1:], strict=False):
        if start < stop:
            checkpoint()
            where = slice(start, stop) if order is None else order[start:stop]
            yield index, where, rising[start:stop] - index * BLOCK
