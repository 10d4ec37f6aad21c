"""From starting the process to the first painted plot."""

import os
import subprocess
import sys
import tempfile

import numpy as np

from .measuring import heading, median_ms, row

STOP_AFTER_PAINT = """
import os, sys
def stop_after_paint():
    from PySide6.QtCore import QTimer
    import pyqtgraph as pg
    paint = pg.GraphicsView.paintEvent
    def paint_and_stop(self, event):
        paint(self, event)
        QTimer.singleShot(0, lambda: os._exit(int("polars" in sys.modules or "chardet" in sys.modules)))
    pg.GraphicsView.paintEvent = paint_and_stop
"""
OURS = f"""{STOP_AFTER_PAINT}
import main
open_window = main._open_window
main._open_window = lambda file: (__import__("gui"), stop_after_paint(), open_window(file))
main.main()
"""
BARE = f"""{STOP_AFTER_PAINT}
stop_after_paint()
import pyqtgraph as pg
app = pg.mkQApp(); w = pg.PlotWidget(); w.resize(1280, 720)
w.plot([1, 3, 2, 3, 5], symbol="o"); w.show(); app.exec()
"""

with tempfile.TemporaryDirectory() as home:
    settings = os.environ | {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}

    def started(script):
        command = [sys.executable, "-c", script]
        return median_ms(lambda: subprocess.run(command, env=settings, check=True), 1)

    ours, bare = np.median([(started(OURS), started(BARE)) for _ in range(15)], axis=0).tolist()
heading("Slopewise ms", "Bare pyqtgraph window ms", "Ratio")
row(ours, bare, f"{ours / bare:.2f}")
