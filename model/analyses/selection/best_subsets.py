"""Branch and bound finds the best subset of each size. Many branches take each step together."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...base import limits
from ...base.arrays import Array, Floats, Ints, Mask
from ...base.errors import InputError
from ...base.messages import tr
from ...base.progress import checkpoint
from ...design.naming import term_name
from .candidates import Candidates, Subset
from .stepwise import backward_path

_VALUES_AT_ONCE = 300_000


class _Branches(NamedTuple):
    """Each is a model that has all the terms not yet decided on. Sets of terms are bits."""

    roots: Floats
    """These are roots of the covariance of the undecided slopes, of shape (branches, slopes, rank)."""
    slopes: Floats
    losses: Floats
    sizes: Ints
    terms: Ints
    doomed: Ints
    """These contain a term that was dropped, and so must go too."""

    def only(self, chosen: Mask | slice) -> _Branches:
        return _Branches._make(part[chosen] for part in self)

    def keeping(self, count: int) -> _Branches:
        return self._replace(roots=self.roots[:, count:], slopes=self.slopes[:, count:])

    def dropping(self, count: int) -> _Branches:
        """Hold the first slopes at 0. Projecting the roots loses half the digits that sweeping would."""
        roots, slopes, losses = self.roots, self.slopes, self.losses
        for _ in range(count):
            first, variances = roots[:, 0], np.einsum("ij,ij->i", roots[:, 0], roots[:, 0])
            shares = np.einsum("ijk,ik->ij", roots[:, 1:], first) / variances[:, None]
            losses = losses + slopes[:, 0] ** 2 / variances
            roots, slopes = (
                roots[:, 1:] - shares[..., None] * first[:, None],
                slopes[:, 1:] - shares * slopes[:, :1],
            )
        return self._replace(roots=roots, slopes=slopes, losses=losses, sizes=self.sizes - count)

    def hopeful(self, bars: Floats) -> _Branches:
        """Dropping d more slopes costs at least as much as dropping the d-th cheapest alone."""
        costs = np.sort(self.slopes**2 / np.einsum("ijk,ijk->ij", self.roots, self.roots))
        sizes = self.sizes[:, None] - np.arange(1, costs.shape[1] + 1)
        return self.only((self.losses[:, None] + costs < bars[sizes]).any(axis=1))


class _Records:
    def __init__(self, most: int) -> None:
        self._losses, self._terms = np.full(most + 1, np.inf), np.zeros(most + 1, np.intp)

    @property
    def bars(self) -> Floats:
        """A model is of interest only if it beats all that are no larger."""
        return np.minimum.accumulate(self._losses) * (1 - 1e-12)

    def offer(self, losses: Floats, sizes: Array, terms: Array) -> None:
        better = np.flatnonzero(losses < self.bars[sizes])
        better = better[np.argsort(-losses[better])]
        self._losses[sizes[better]], self._terms[sizes[better]] = losses[better], terms[better]

    def subsets(self) -> list[Subset]:
        is_record = self._losses < np.append(np.inf, self.bars[:-1])
        return [
            frozenset(j for j in range(bits.bit_length()) if bits >> j & 1)
            for bits in self._terms[is_record].tolist()
        ]


def _bits(subset: Subset) -> int:
    return sum(1 << term for term in subset)


def best_subsets(candidates: Candidates) -> list[Subset]:
    limits.SUBSET_TERMS.check(len(candidates.all))
    _check_categories(candidates)
    path = backward_path(candidates)
    # With the weightiest terms decided first, most branches end at once.
    order = [min(larger - smaller) for larger, smaller in pairwise(path)][::-1]
    columns = np.concatenate([candidates.columns[term] for term in order])
    q, r = np.linalg.qr(candidates.x[:, columns])
    root, records = np.linalg.inv(r), _Records(len(columns))
    for subset in path[::-1]:
        size = len(candidates.columns_of(subset))
        records.offer(*(np.array([part]) for part in (candidates.loss_of(subset), size, _bits(subset))))
    start = (root, root @ (candidates.y @ q), 0.0, len(columns), _bits(candidates.all), 0)
    stack = [(0, _Branches(*(np.array([part]) for part in start)))]
    while stack:
        left = sum(len(branches.sizes) * 2.0 ** (len(order) - depth) for depth, branches in stack)
        checkpoint(1 - math.log2(left) / len(order))
        depth, branches = stack.pop()
        term, count = order[depth], len(candidates.columns[order[depth]])
        above = _bits(candidates.above[term])
        kept = branches.only(branches.doomed >> term & 1 == 0).keeping(count)
        dropped = branches.only(branches.terms & above & _bits(frozenset(order[:depth])) == 0).dropping(count)
        dropped = dropped._replace(terms=dropped.terms & ~(1 << term), doomed=dropped.doomed | above)
        is_whole = dropped.terms & dropped.doomed == 0
        records.offer(dropped.losses[is_whole], dropped.sizes[is_whole], dropped.terms[is_whole])
        if depth + 1 < len(order):
            rest = _Branches(
                *map(np.concatenate, zip(*(b.hopeful(records.bars) for b in (kept, dropped)), strict=True))
            )
            some = _VALUES_AT_ONCE // max(math.prod(rest.roots.shape[1:]), 1) + 1
            stack += [(depth + 1, rest.only(slice(i, i + some))) for i in range(0, len(rest.sizes), some)]
    return records.subsets()


def _check_categories(candidates: Candidates) -> None:
    """The search counts a term's columns as its size, which is too many if only some are repeats."""
    for term, columns in enumerate(candidates.columns):
        if len(columns) > 1 and np.abs(candidates.aliases[columns]).max(initial=0) > 1e-6:
            full = candidates.full
            sentence = tr("{term} partly repeats other terms; leave one of them out, or search stepwise.")
            raise InputError(sentence.format(term=term_name(full.table, full.formula.terms[term])))
