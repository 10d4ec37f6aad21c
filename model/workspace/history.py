"""The history serves Undo and Redo.

A step holds only what differs, and the oldest go when memory runs short.
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace

from ..data.delta import TableDelta
from ..data.table import Table
from .document import Document

MOST_BYTES = 256_000_000
MOST_STEPS = 2000
_FEWEST_STEPS = 2
"""However large they are, so that clearing a huge table can always be undone."""
_NO_TABLE = Table((), 0, ())


@dataclass(frozen=True)
class Step:
    """This is the way from one document to another. Any thread may make or follow one."""

    label: str
    shell: Document
    delta: TableDelta
    revision: int = 0

    @staticmethod
    def back_to(label: str, wanted: Document, given: Document) -> Step:
        return Step(label, replace(wanted, table=_NO_TABLE), TableDelta(wanted.table, given.table))

    def followed_from(self, given: Document) -> Document:
        return replace(self.shell, table=self.delta.restore(given.table))


class History:
    def __init__(self) -> None:
        self._undo: deque[Step] = deque()
        self._redo: deque[Step] = deque()
        self._bytes = 0
        self._latest = 0
        self.revision = 0
        """This names the present document. Undo returns to an earlier number."""

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def next_step(self, *, forward: bool) -> Step | None:
        steps = self._redo if forward else self._undo
        return steps[-1] if steps else None

    def record(self, way_back: Step) -> None:
        while self._redo:
            self._bytes -= self._redo.pop().delta.nbytes
        self._push(self._undo, way_back)
        self.revision = self._latest = self._latest + 1
        while len(self._undo) > MOST_STEPS or (self._bytes > MOST_BYTES and len(self._undo) > _FEWEST_STEPS):
            self._bytes -= self._undo.popleft().delta.nbytes

    def record_travel(self, way_back: Step, *, forward: bool) -> None:
        """Note that `next_step` has been followed."""
        step = (self._redo if forward else self._undo).pop()
        self._bytes -= step.delta.nbytes
        self._push(self._undo if forward else self._redo, way_back)
        self.revision = step.revision

    def _push(self, steps: deque[Step], step: Step) -> None:
        steps.append(replace(step, revision=self.revision))
        self._bytes += step.delta.nbytes
