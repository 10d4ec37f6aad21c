"""Every text for users is ready for translation, and what programs read is not translated."""

import ast
import json
import re
import subprocess
import sys
from string import Formatter

from tests.conftest import ROOT

SOURCES = [path for folder in ("gui", "model") for path in (ROOT / folder).rglob("*.py")]
MATHEMATICS = {"log", "sqrt", "MAE", "MSE", "RMSE", "XTX", "XTy"}
OF_THE_LIBRARIES = {"Cancel", "Scroll", "Left", "Right", "Export"}


def calls(*names):
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names:
                yield f"{path.name}:{node.lineno}", node


def test_each_message_is_a_literal_whose_named_fields_are_given():
    for place, call in calls("tr", "trn", "later"):
        if isinstance(call.args[0], ast.Starred):
            continue  # Its forms were marked by `later`.
        given = {keyword.arg for keyword in call.keywords}
        for form in call.args[: 1 if call.func.id == "tr" else 2]:
            assert isinstance(form, ast.Constant), place
            fields = {name for _, name, _, _ in Formatter().parse(form.value) if name is not None}
            assert all(map(str.isidentifier, fields)), place
            assert fields <= given | {"count"} or not given or None in given, place


def test_no_refusal_has_words_of_its_own():
    for place, call in calls("InputError"):
        parts = call.args[0].values if isinstance(call.args[0], ast.JoinedStr) else call.args
        assert not any(isinstance(p, ast.Constant) and re.search(r"\w", p.value) for p in parts), place


def test_the_window_is_translated_and_exports_for_programs_are_not(tmp_path):
    command = [sys.executable, "-m", "tests.gui.in_brackets", tmp_path]
    found = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    assert found["seen"] > 400 and set(found["bare"]) <= MATHEMATICS | OF_THE_LIBRARIES
    written = {path.name: path.read_text("utf-8") for path in tmp_path.glob("*.*")}
    assert len(written) == 10 and [name for name, text in written.items() if "⟦" in text] == []
