"""What the reader tells of a file. A note is a key and its fields, so that it can be saved and translated."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Note:
    key: str
    fields: dict[str, str | int] = field(default_factory=dict)
    column: int | None = None
    """The column that it quotes, and goes with."""

    def __str__(self) -> str:
        return str(self.fields["text"])


def as_notes(*sentences: str) -> tuple[Note, ...]:
    return tuple(Note("text", {"text": sentence}) for sentence in sentences)
