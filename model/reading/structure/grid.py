"""Some rows of a file as text, for judging what they are."""

import re
from dataclasses import dataclass, field

from ..values.spellings import Cell, classify_all

_REMARK = re.compile(
    r"(?i)(?:sample |data )?(?:lost|failed|broken|spill(?:ed|t)|skipped|invalid|absent|dead|died"
    r"|pending|err(?:or)?"
    r"|contaminated|no (?:data|sample|value|reading)|not (?:done|measured|recorded|available)|x+|tbd)"
)


@dataclass
class Grid:
    """This holds stripped cells in rows of equal length."""

    texts: list[list[str]]
    lengths: list[int] = field(default_factory=list)
    """These count the fields on each line, empty ones too, where the file tells."""
    opens_with_quote: set[int] = field(default_factory=set)
    measures_are_text: bool = False
    _kinds: dict[int, list[Cell]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.texts)

    def kinds(self, row: int) -> list[Cell]:
        if row not in self._kinds:
            self._kinds[row] = classify_all(self.texts[row])
        kinds = self._kinds[row]
        if self.measures_are_text and Cell.MEASURE in kinds:
            return [Cell.TEXT if kind is Cell.MEASURE else kind for kind in kinds]
        return kinds

    def count(self, row: int, columns: tuple[int, ...], *wanted: Cell) -> int:
        kinds = self.kinds(row)
        return sum(map([kinds[i] for i in columns].count, wanted))

    def filled(self, row: int) -> int:
        return len(self.texts[row]) - self.texts[row].count("")

    def reach(self, row: int) -> int:
        """Return the position of the last cell that is filled, from 1."""
        texts = self.texts[row]
        return next((i for i in range(len(texts), 0, -1) if texts[i - 1]), 0)

    def first_text(self, row: int) -> str:
        return next(filter(None, self.texts[row]), "")

    def is_remark(self, row: int, columns: tuple[int, ...]) -> bool:
        """Tell whether words stand in for the row's values, as "lost" does, and so are no names."""
        kinds = self.kinds(row)
        words = [self.texts[row][i] for i in columns if kinds[i] is Cell.TEXT]
        return bool(words) and (len({*words}) == 1 < len(words) or all(map(_REMARK.fullmatch, words)))

    def is_comment(self, row: int) -> bool:
        first = self.texts[row][0]
        return first == "#" or (first.startswith(("#", "//")) and self.kinds(row)[0] is not Cell.GAP)
