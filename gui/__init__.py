"""This is the window. It shows the session's state and reports gestures, and computes no statistic."""

import PySide6  # noqa: F401 - before pyqtgraph, which would otherwise prefer PyQt6
