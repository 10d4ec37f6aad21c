"""Undo and redo. A step holds only what differs, and the oldest go when memory runs short."""

from collections import deque
from dataclasses import dataclass, replace

from .data.delta import TableDelta
from .data.table import Table
from .document import Document

MOST_BYTES = 256_000_000
MOST_STEPS = 2000
_FEWEST_STEPS = 2
"""However large they are, so that clearing a huge table can always be undone."""
_NO_TABLE = Table((), 0, ())


@dataclass(frozen=True)
class _Step:
    label: str
    shell: Document
    delta: TableDelta
    revision: int


class History:
    def __init__(self) -> None:
        self._undo: deque[_Step] = deque()
        self._redo: deque[_Step] = deque()
        self._bytes = 0
        self._latest = 0
        self.revision = 0
        """Names the present document. Undo returns to an earlier number."""

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def record(self, label: str, before: Document, after: Document) -> None:
        while self._redo:
            self._bytes -= self._redo.pop().delta.nbytes
        self._push(self._undo, label, before, after)
        self.revision = self._latest = self._latest + 1
        while len(self._undo) > MOST_STEPS or (self._bytes > MOST_BYTES and len(self._undo) > _FEWEST_STEPS):
            self._bytes -= self._undo.popleft().delta.nbytes

    def undo(self, present: Document) -> Document:
        return self._travel(self._undo, self._redo, present)

    def redo(self, present: Document) -> Document:
        return self._travel(self._redo, self._undo, present)

    def _travel(self, source: deque[_Step], way_back: deque[_Step], present: Document) -> Document:
        step = source.pop()
        self._bytes -= step.delta.nbytes
        restored = replace(step.shell, table=step.delta.restore(present.table))
        self._push(way_back, step.label, present, restored)
        self.revision = step.revision
        return restored

    def _push(self, steps: deque[_Step], label: str, wanted: Document, given: Document) -> None:
        delta = TableDelta(wanted.table, given.table)
        steps.append(_Step(label, replace(wanted, table=_NO_TABLE), delta, self.revision))
        self._bytes += delta.nbytes
