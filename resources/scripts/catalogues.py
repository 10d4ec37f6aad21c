"""This brings each .po file up to the messages in the source, and compiles it. `./run translate` runs it."""

import ast
from collections.abc import Iterator
from pathlib import Path

import polib

from model.base.languages import ENGLISH, LANGUAGES
from model.base.resources import RESOURCES

CATALOGUES = [
    RESOURCES / "locale" / language / "LC_MESSAGES/slopewise.po"
    for language in LANGUAGES
    if language != ENGLISH
]


def calls(*names: str) -> Iterator[tuple[str, ast.Call]]:
    """Find the calls of these functions in the source, each with its file."""
    root = RESOURCES.parent
    files = (
        path.relative_to(root).as_posix()
        for folder in ("gui", "model")
        for path in (root / folder).rglob("*.py")
    )
    for file in sorted(files):
        nodes = [
            node for node in ast.walk(ast.parse((root / file).read_bytes())) if isinstance(node, ast.Call)
        ]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            if isinstance(node.func, ast.Name) and node.func.id in names:
                yield file, node


def template() -> polib.POFile:
    entries: dict[str, polib.POEntry] = {}
    for file, call in calls("tr", "trn", "later"):
        literals = (form.value for form in call.args[:2] if isinstance(form, ast.Constant))
        if forms := [form for form in literals if isinstance(form, str)]:
            entry = entries.setdefault(forms[0], polib.POEntry(msgid=forms[0]))
            if len(forms) > 1:
                entry.msgid_plural, entry.msgstr_plural = forms[1], {0: "", 1: ""}
            if (file, "") not in entry.occurrences:
                entry.occurrences.append((file, ""))
    found = polib.POFile()
    found.extend(entries.values())
    return found


def update(path: Path, wanted: polib.POFile) -> None:
    catalogue = polib.pofile(str(path), wrapwidth=0)
    catalogue.merge(wanted)
    catalogue[:] = sorted(
        (entry for entry in catalogue if not entry.obsolete), key=lambda e: e.occurrences[0]
    )
    catalogue.save(newline="\n")
    catalogue.save_as_mofile(str(path.with_suffix(".mo")))
    print(f"{path.relative_to(RESOURCES.parent)} lacks {len(catalogue.untranslated_entries())} translations.")


if __name__ == "__main__":
    messages = template()
    for known in CATALOGUES:
        update(known, messages)
