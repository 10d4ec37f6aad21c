"""Some rows of a file as text, for judging what they are."""

from dataclasses import dataclass, field

from ..values.spellings import Cell, classify


@dataclass
class Grid:
    """Stripped cells in rows of equal length."""

    texts: list[list[str]]
    lengths: list[int] = field(default_factory=list)
    """The fields on each line, empty ones too, where the file tells."""
    opens_with_quote: set[int] = field(default_factory=set)
    _kinds: dict[int, list[Cell]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.texts)

    def kinds(self, row: int) -> list[Cell]:
        if row not in self._kinds:
            self._kinds[row] = [classify(text) for text in self.texts[row]]
        return self._kinds[row]

    def count(self, row: int, columns: tuple[int, ...], *wanted: Cell) -> int:
        kinds = self.kinds(row)
        return sum(kinds[i] in wanted for i in columns)

    def filled(self, row: int) -> int:
        return len(self.texts[row]) - self.texts[row].count("")

    def reach(self, row: int) -> int:
        """The position of the last cell that is filled, from 1."""
        texts = self.texts[row]
        return next((i for i in range(len(texts), 0, -1) if texts[i - 1]), 0)

    def first_text(self, row: int) -> str:
        return next(filter(None, self.texts[row]), "")

    def is_comment(self, row: int) -> bool:
        first = self.texts[row][0]
        return first == "#" or (first.startswith(("#", "//")) and self.kinds(row)[0] is not Cell.GAP)
