"""This is the window. It shows the session's state and reports gestures, and computes no statistic."""

import builtins

_plain_import = builtins.__import__
import PySide6  # noqa: E402, F401 - before pyqtgraph, which would otherwise prefer PyQt6

# For `from __feature__`, which we do not use, PySide would read the source of every module that is imported.
builtins.__import__ = _plain_import
