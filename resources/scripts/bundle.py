"""This builds the self-contained program in `dist`, for the system that it runs on."""

import shutil
import subprocess
import sys

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from model.base.resources import RESOURCES

ROOT = RESOURCES.parent
WORK, RESULT = ROOT / "build/bundle", ROOT / "dist/Slopewise"
_ICON = RESOURCES / "icons/slopewise.svg"
_FOR_LINUX = (
    _ICON,
    *(RESOURCES / "bundle" / name for name in ("slopewise.desktop", "slopewise.xml", "add-to-menu")),
)


def draw_icons() -> None:
    for name, side in (("slopewise.ico", 256), ("slopewise.icns", 512)):
        reader = QImageReader(str(_ICON))
        reader.setScaledSize(QSize(side, side))
        if not reader.read().save(str(WORK / name)):
            sys.exit(f"Qt could not draw {name}.")


def build() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    draw_icons()
    options = ("--noconfirm", "--log-level", "WARN", "--workpath", WORK, "--distpath", RESULT.parent)
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options, RESOURCES / "bundle/slopewise.spec"], check=True
    )
    for path in (ROOT / "LICENSE", WORK / "NOTICES.txt", *(_FOR_LINUX if sys.platform == "linux" else ())):
        shutil.copy(path, RESULT)
    print(f"The program is in {RESULT.parent}.")


if __name__ == "__main__":
    build()
