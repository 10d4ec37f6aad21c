"""Measures Slopewise beside its peers: ./run benchmark [SECTION ...]

Each section runs in a process of its own. With a display the window is real; without one it is
drawn off screen. R is used where Rscript and data.table are installed.
"""

import compileall
import os
import platform
import re
import subprocess
import sys

WITH_WINDOW = ("dragging", "gestures", "views", "preparing", "memory", "interfaces")
SECTIONS = (*WITH_WINDOW, "startup", "commands", "arrays", "methods", "analysis", "features")


def main():
    chosen = sys.argv[1:] or SECTIONS
    if unknown := set(chosen) - set(SECTIONS):
        sys.exit(f"No section {unknown.pop()}; choose from {', '.join(SECTIONS)}.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True)
    compileall.compile_dir(".", quiet=1, rx=re.compile(r"/\."))  # As an installation does.
    for section in chosen:
        print(f"\n## {section}\n", flush=True)
        # The window runs BLAS on one thread, as main.py has it; peers keep their defaults.
        settings = {"OPENBLAS_NUM_THREADS": "1"} if section in WITH_WINDOW else {}
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
            settings["QT_QPA_PLATFORM"] = "offscreen"
        subprocess.run(
            [sys.executable, "-m", f"tests.benchmarks.{section}"], env=os.environ | settings, check=True
        )


main()
