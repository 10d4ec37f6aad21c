"""From starting the process to the first painted plot."""

import os
import subprocess
import sys
import tempfile

from .measuring import heading, median_ms, row

STOP_AFTER_PAINT = """
import os, sys
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
from PySide6.QtCore import QTimer
import pyqtgraph as pg
paint = pg.GraphicsView.paintEvent
def paint_and_stop(self, event):
    paint(self, event)
    QTimer.singleShot(0, lambda: os._exit(int("polars" in sys.modules or "chardet" in sys.modules)))
pg.GraphicsView.paintEvent = paint_and_stop
"""
OURS = "import main; main.main([])"
BARE = "app = pg.mkQApp(); w = pg.PlotWidget(); w.resize(1280, 720); w.plot([1, 3, 2, 3, 5], symbol='o'); w.show(); app.exec()"

with tempfile.TemporaryDirectory() as home:
    settings = os.environ | {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
    ours, bare = (
        median_ms(
            lambda s=script: subprocess.run(
                [sys.executable, "-c", STOP_AFTER_PAINT + s], env=settings, check=True
            ),
            11,
        )
        for script in (OURS, BARE)
    )
heading("Slopewise ms", "Bare pyqtgraph window ms", "Ratio")
row(ours, bare, f"{ours / bare:.2f}")
