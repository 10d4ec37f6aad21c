import csv
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import polars  # noqa: F401 - under Wine it crashes once the thread that imported it has ended
import pytest

import main

os.environ["QT_QPA_PLATFORM"] = os.environ.get("SLOPEWISE_TEST_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
if sys.platform == "win32":  # Off screen, Qt would find no fonts there. Wine has only those of its host.
    FONTS = (Path(os.environ["WINDIR"], "Fonts"), Path("Z:/usr/share/fonts/truetype/dejavu"))
    os.environ["QT_QPA_FONTDIR"] = str(next(folder for folder in FONTS if any(folder.glob("*.ttf"))))

ROOT = Path(__file__).resolve().parents[1]
OUTSIDE_DATA = ROOT.parent / "shared" / "data"
needs_outside_data = pytest.mark.skipif(not OUTSIDE_DATA.is_dir(), reason="the outside data is not here")


needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")


def converted_by_libreoffice(path, kind):
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        kind,
        "--outdir",
        path.parent / "converted",
        path,
    ]
    subprocess.run(command, capture_output=True, check=True)
    return path.parent / "converted" / f"{path.stem}.{kind}"


def outside_json(name, otherwise):
    path = OUTSIDE_DATA / name
    return json.loads(path.read_bytes()) if path.exists() else otherwise


@pytest.fixture(scope="session")
def qapp_cls():
    from gui.shell.app import Application

    return Application


class CommandLine:
    def __init__(self, capture):
        self._capture = capture

    def __call__(self, *arguments):
        """The exit code, standard output and standard error."""
        try:
            code = main.main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return (code, *self._capture.readouterr())

    def output(self, *arguments):
        code, out, err = self(*arguments)
        assert code == 0, err
        return out

    def fit(self, *arguments):
        return json.loads(self.output("fit", *arguments, "--format", "json"))

    def rows(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.output(*arguments))))

    def refusal(self, *arguments):
        code, out, err = self(*arguments)
        assert (code, out) == (2, "")
        assert err.count("\n") == 1
        return err


@pytest.fixture
def slopewise(capsys):
    return CommandLine(capsys)


@pytest.fixture
def file(tmp_path):
    def write(content, name="data.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def columns_file(file):
    def write(name="data.csv", /, **columns):
        rows = zip(*columns.values(), strict=True)
        lines = [",".join(columns), *(",".join(map(str, row)) for row in rows)]
        return file("\n".join(lines) + "\n", name)

    return write
