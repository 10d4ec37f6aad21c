# PyInstaller runs this, with its own classes in scope. resources/scripts/bundle.py calls it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

sys.path.insert(0, str(root := Path(SPECPATH).parents[1]))
from model.base.version import __version__
from model.reading.reader import SUFFIXES
from resources.scripts.notices import write_notices

work = Path(workpath).parent
found = Analysis(
    [str(root / "resources/bundle/start.py")],
    pathex=[str(root)],
    datas=[(str(root / "resources" / name), f"resources/{name}") for name in ("icons", "locale", "r", "samples")],
    # Tabs and panels are imported by name, and compiled modules hide what they import.
    hiddenimports=[name for package in ("gui", "chardet", "pyreadstat") for name in collect_submodules(package)],
    excludes=[
        "_polars_runtime_32",  # polars loads the one for any CPU in its place.
        "readline",  # It is under the GPL, and is not used.
        *("matplotlib", "mypy", "pandas", "pytest", "setuptools", "sklearn", "statsmodels", "tkinter"),
    ],
)
write_notices(notices := work / "NOTICES.txt", [source for _, source, _ in found.pure + found.binaries])
modules = PYZ(found.pure)


def program(name, *, console):
    icon = {"win32": work / "slopewise.ico", "darwin": work / "slopewise.icns"}.get(sys.platform)
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon and str(icon))


# On Windows and macOS a program either has a console or does not, so commands get one of their own.
programs = [program("slopewise", console=sys.platform == "linux")]
if sys.platform != "linux":
    programs.insert(0, program("slopewise-command", console=True))
folder = COLLECT(*programs, found.binaries, found.datas, name="Slopewise")

if sys.platform == "darwin":
    project = {"CFBundleTypeExtensions": ["slopewise"], "CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner"}
    tables = {"CFBundleTypeExtensions": [*SUFFIXES], "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"}
    BUNDLE(
        folder,
        name="Slopewise.app",
        icon=str(work / "slopewise.icns"),
        version=__version__,
        info_plist={
            "CFBundleExecutable": "slopewise",
            "CFBundleDocumentTypes": [project, tables],
            "CFBundleLocalizations": ["en", "zh_CN", "zh_TW"],
        },
    )
