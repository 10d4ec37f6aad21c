"""This is a list of names with a tick beside each."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem


class CheckList(QListWidget):
    """It tells only of what the user ticks, never of being filled."""

    def __init__(self, name: str, changed: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.itemChanged.connect(lambda _: changed())

    def offer(self, names: Sequence[str], ticks: Sequence[bool]) -> None:
        self.blockSignals(True)
        self.clear()
        for name, is_ticked in zip(names, ticks, strict=True):
            entry = QListWidgetItem(name, self)
            entry.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self.blockSignals(False)

    @property
    def ticked(self) -> list[int]:
        return [i for i in range(self.count()) if self.item(i).checkState() == Qt.CheckState.Checked]
