"""This gathers the licences of all that goes into the self-contained program."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from model.base.resources import RESOURCES

Notice = tuple[str, str]
"""This has a title and a text."""
_QT = """Slopewise uses Qt and Qt for Python under the GNU Lesser General Public License, version 3,
which follows with the General Public License that it builds on. They are separate libraries in this
folder, and may be replaced. Their source, with the notices of the code that they include, is at
https://code.qt.io."""


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _of_python() -> Notice:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return "Python", _read(next(path for place in places for path in place.glob("LICENSE*.txt")))


def _of_qt() -> Notice:
    texts = (_read(RESOURCES / "bundle" / name) for name in ("LGPL-3.0.txt", "GPL-3.0.txt"))
    return "Qt", "\n\n".join([_QT, *texts])


def _of_packages(sources: set[str]) -> Iterator[Notice]:
    """PyInstaller counts too, as the program begins with its loader."""
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = [Path(os.path.normpath(str(file.locate()))) for file in package.files or ()]
        if package.name == "pyinstaller" or not sources.isdisjoint(map(str, files)):
            texts = [_read(file) for file in files if re.match("LICEN[CS]E|COPYING|NOTICE", file.name)]
            yield (
                f"{package.name} {package.version}",
                "\n\n".join(texts) or package.metadata["License-Expression"],
            )


def _of_system(sources: set[str]) -> Iterator[Notice]:
    """On Linux, PyInstaller takes along the system's libraries that Qt needs."""
    names = sorted(Path(source).name for source in sources if re.match("(/usr)?/lib(64)?/(?!python)", source))
    if names and shutil.which("dpkg-query"):
        owners = subprocess.run(
            ["dpkg-query", "-S", *(f"*/{name}" for name in names)], capture_output=True, text=True
        )
        for package in sorted({line.partition(":")[0] for line in owners.stdout.splitlines()}):
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, _read(notice)
    if names:
        yield "Libraries of the system on which this was built", "\n".join(names)


def write_notices(path: Path, bundled: list[str]) -> None:
    sources = {os.path.normpath(source) for source in bundled if source}
    notices = (_of_python(), _of_qt(), *_of_packages(sources), *_of_system(sources))
    path.write_text(
        "\n\n".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text}" for title, text in notices), "utf-8"
    )
