"""A resample draws as many rows, or clusters, as there are. It is given as how often each is drawn."""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats

_UNITS_AT_ONCE = 4096
_VALUES_AT_ONCE = 1 << 18


def counts_by_part(units: int, resamples: int, seed: int) -> list[tuple[slice, Iterator[Floats]]]:
    """For each part of the units, give the counts of a few resamples at a time, of shape (few, units).

    The draws are first shared out among the parts, so that each part can be taken alone and in the cache.
    """
    starts = np.arange(0, units, _UNITS_AT_ONCE)
    sizes = np.diff(starts, append=units)
    chance, batch = np.random.default_rng(seed), _VALUES_AT_ONCE // int(sizes[0])
    totals = chance.multinomial(units, sizes / units, resamples)

    def counts(size: int, drawn: Floats, own: np.random.Generator) -> Iterator[Floats]:
        for first in range(0, resamples, batch):
            some = drawn[first : first + batch]
            picks = own.integers(size, size=int(some.sum()), dtype=np.uint16)
            if size < 256:
                places = np.repeat(np.arange(len(some)) * size, some.astype(np.intp)) + picks
                yield np.bincount(places, minlength=len(some) * size).reshape(-1, size).astype(float)
            else:
                parts = np.split(picks, some.cumsum()[:-1].astype(np.intp))
                yield np.array([np.bincount(part, minlength=size) for part in parts], float)

    parts = zip(starts.tolist(), sizes.tolist(), totals.T, chance.spawn(len(starts)), strict=True)
    return [(slice(start, start + size), counts(size, drawn, own)) for start, size, drawn, own in parts]


def whole_counts(units: int, resamples: int, seed: int) -> Iterator[Floats]:
    """Give the same resamples one at a time."""
    for parts in zip(*(counts for _, counts in counts_by_part(units, resamples, seed)), strict=True):
        yield from np.hstack(parts)
