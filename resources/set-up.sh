#!/bin/sh
# Makes ROOT/.venv, and installs the dependencies with one extra of pyproject.toml. Called by ./run.
set -eu
root=$1 extra=$2
python=$root/.venv/bin/python

if ! "$python" -m pip --version >/dev/null 2>&1; then
    for candidate in python3 python python3.14 python3.13 python3.12 python3.11 ''; do
        [ -n "$candidate" ] || { echo "Slopewise needs Python 3.11 or later."; exit 1; }
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then break; fi
    done
    echo "Setting up Slopewise in $root/.venv; this happens once."
    "$candidate" -m venv --clear "$root/.venv" || {
        echo "Python could not make a virtual environment. On Debian or Ubuntu, run: sudo apt-get install python3-venv"
        exit 1
    }
fi

wanted=$root/.venv/requirements-$extra.txt
"$python" - "$root/pyproject.toml" "$extra" >"$wanted" <<'PYTHON'
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    project = tomllib.load(file)["project"]
print(*project["dependencies"], *project["optional-dependencies"].get(sys.argv[2], []), sep="\n")
PYTHON
# From inside the folder, as pip splits a constraints path at its spaces.
cd "$root"
"$python" -m pip install --quiet --disable-pip-version-check -c constraints.txt -r "$wanted"
"$python" -m compileall -q main.py gui model
