"""A command may come while input is under way: a drag, or text in a cell or a field."""

from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QWidget

from gui.plots.plot import Plot
from gui.table.grid import Grid


def finish_input(window: QWidget) -> bool:
    """Cancel a drag and take in what is being typed. Tell whether that was valid."""
    for plot in window.findChildren(Plot):
        plot.cancel_drag()
    focused = window.focusWidget()
    if isinstance(focused, QAbstractSpinBox):
        focused.interpretText()
    elif isinstance(focused, QLineEdit):
        focused.editingFinished.emit()
    return all(grid.finish_typing() for grid in window.findChildren(Grid))
