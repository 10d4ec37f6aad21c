"""`./run` and `run.cmd` come here, to set up .venv if need be and then run one of these.

./run [ARGS]       the window, or a command such as `fit FILE`
./run test [ARGS]  the tests
./run check        ruff, mypy and the import rules
./run benchmark    the benchmark
./run translate    update and compile the translations
./run bundle       build the self-contained program in dist

Every start passes through this file, so it imports the rest of the standard library only to set up.
"""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_WITHOUT_QT = ("fit", "predict", "-h", "--help", "--version")
# Each has its extra in pyproject.toml, the Qt platform that it needs, and its module.
_TOOLS = {
    "test": ("test", "offscreen", "pytest"),
    "benchmark": ("benchmark", "xcb", "tests.benchmarks"),
    "translate": ("test", None, "resources.scripts.catalogues"),
    "bundle": ("bundle", "xcb", "resources.scripts.bundle"),
}


def run(*command: object, folder: Path | None = ROOT, output_to_errors: bool = False) -> None:
    """Run a command, and stop with its exit code if it fails."""
    import subprocess

    output = sys.stderr if output_to_errors else None
    if code := subprocess.call([str(part) for part in command], cwd=folder, stdout=output):
        sys.exit(code)


def make_venv() -> None:
    import subprocess

    print(f"Setting up Slopewise in {VENV}; this happens once.", file=sys.stderr)
    try:
        subprocess.check_call([sys.executable, "-m", "venv", "--clear", VENV], stdout=sys.stderr)
    except (subprocess.CalledProcessError, KeyboardInterrupt):
        PYTHON.unlink(missing_ok=True)  # Or else the next start would take it for a whole one.
        sys.exit("Python could not make a virtual environment. On Debian or Ubuntu, install python3-venv.")


def install(extra: str) -> None:
    """Install the dependencies with one extra, unless that was done since they last changed."""
    stamp, lists = VENV / f".ready-{extra}", (ROOT / "constraints.txt", ROOT / "pyproject.toml")
    if stamp.exists() and all(path.stat().st_mtime <= stamp.stat().st_mtime for path in lists):
        return
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"].get(extra, [])]
    # The path of the constraints is relative, as pip would split it at its spaces.
    options = ("--quiet", "--disable-pip-version-check", "-c", "constraints.txt")
    run(PYTHON, "-m", "pip", "install", *options, *wanted, output_to_errors=True)
    run(PYTHON, "-m", "compileall", "-q", "main.py", "gui", "model", output_to_errors=True)
    stamp.touch()


def install_for_qt(platform: str | None) -> None:
    stamp = VENV / f".ready-qt-{platform}"
    if platform and sys.platform == "linux" and not stamp.exists():
        run("sh", ROOT / "resources/scripts/qt-libraries.sh", PYTHON, platform, output_to_errors=True)
        stamp.touch()


def check() -> None:
    install("check")
    for tool, *options in (
        ("ruff", "check", "."),
        ("ruff", "format", "--check", "."),
        ("mypy",),
        ("lint-imports",),
    ):
        run(PYTHON.with_name(tool), *options)


def start(word: str, arguments: list[str]) -> None:
    install("base")
    opens_window = word not in (*_WITHOUT_QT, "export")
    install_for_qt("xcb" if opens_window else "offscreen" if word == "export" else None)
    if opens_window and sys.platform == "win32":
        import subprocess

        subprocess.Popen(
            [PYTHON.with_name("pythonw.exe"), ROOT / "main.py", *arguments]
        )  # It has no console.
    else:
        sys.path[0] = str(ROOT)
        from main import main

        sys.exit(main())


def launch(arguments: list[str]) -> None:
    word = arguments[0] if arguments else ""
    if Path(sys.prefix).resolve() != VENV.resolve():
        make_venv()
        run(PYTHON, __file__, *arguments, folder=None)
    elif word == "check":
        check()
    elif word in _TOOLS:
        extra, platform, module = _TOOLS[word]
        install(extra)
        install_for_qt(platform)
        run(PYTHON, "-m", module, *arguments[1:])
    else:
        start(word, arguments)


if __name__ == "__main__":
    try:
        launch(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
