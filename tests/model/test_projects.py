import json
import random
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from model.analyses.calibration import LimitSd, Unknown
from model.analyses.scoring import HoldOut
from model.base.errors import InputError
from model.data import edits
from model.data.column import Cells
from model.data.labels import Labels
from model.data.table import Flag, Table
from model.design.terms import Category
from model.editing import document_edits
from model.editing.formula_edits import condition
from model.files.project.archive import open_project, save_project
from model.files.project.schema import VERSION as FORMAT_VERSION
from model.reading.notes import Note
from model.reading.reader import read_pasted
from model.workspace.document import Document, Origin, SideTable, Source
from model.workspace.looks import AxisLook, FigureStyle
from model.workspace.state import State
from model.workspace.view import Project, View
from tests.conftest import ROOT
from tests.model.helpers import bits, spec_of, texts

FIXTURES = Path(__file__).parent / "projects"
TABLE = "id,day,g,x,y\n" + "".join(
    f"00{i},2024-01-{i + 10},{'ab'[i % 2]},{i / 10},{'<LOD' if i == 3 else i * i / 7}\n" for i in range(1, 10)
)


def rich_project():
    """Uses every part of the format. The fixtures were written from it, so it must not change."""
    table = read_pasted(TABLE).table
    document = document_edits.pin(
        Document(
            table,
            spec_of(table, "x", per="day", folds=3, seed=4),
            Source(Origin.FILE, "runs.csv", notes=(Note("text", {"text": "A note."}),)),
        )
    )
    table = edits.set_cells(table, np.array([0]), {4: Cells(0.1 + 0.2)}, on_canvas=True)
    table = edits.set_flag(edits.add_rows(table, 1, 2, on_canvas=True)[0], np.array([4]), Flag.EXCLUDED, True)
    table = edits.delete_rows(table, np.array([5]), on_canvas=True)
    options = {
        "categories": (Category(2, 1.0),),
        "conditions": (condition("x >= 0.05", table),),
        "level": 0.9,
        "per": "day",
        "folds": 3,
        "seed": 4,
    }
    document = replace(
        document,
        table=table,
        spec=spec_of(table, "log(x)", "g", y="sqrt(y)", weights="1/x", robust="HC1", **options),
        limit_sd=LimitSd.INTERCEPT,
        new_rows=SideTable("", Table.of({"x": [0.5]})),
        test=SideTable("test.csv", document.table),
        unknowns=(Unknown("S1", (0.5, 0.6), 10, 2),),
    )
    view = View(3, 2, True, True, ("leverage",), True, False, (1, 2), "learn", "score", extent=(0, 1, 2, 3))
    style = FigureStyle(width=85, title="C_{max}", palette="muted", line_colour="#102030", legend="right")
    view = replace(view, linearised=True, axes=(AxisLook("y", "Δ", True, 1, None),), figure=style)
    hold_out = HoldOut(0.1, True)
    return Project(replace(document, table=hold_out.applied_to(table, 4), hold_out=hold_out), view)


def contents(project):
    d = project.document
    tables = (d.table, d.pinned.table, d.test.table, d.new_rows.table)
    rest = (
        d.spec,
        d.pinned.spec,
        d.source,
        d.hold_out,
        d.kept,
        d.unknowns,
        d.limit_sd,
        d.test.name,
        project.view,
    )
    return [(bits(table), texts(table)) for table in tables], rest


@pytest.fixture
def saved(tmp_path):
    save_project(path := tmp_path / "work.slopewise", rich_project())
    return path


def test_a_project_opens_as_it_was_saved(saved):
    assert contents(open_project(saved)) == contents(rich_project())
    assert open_project(saved).document.table[4].original_text(0) == str(1 / 7)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_version_opens_whole(version):
    wanted = rich_project()
    if version < 3:  # These had no looks.
        wanted = replace(wanted, view=replace(wanted.view, linearised=False, axes=(), figure=None))
    assert contents(open_project(FIXTURES / f"format-{version}.slopewise")) == contents(wanted)


def test_a_text_that_was_saved_under_two_codes_is_one_level(tmp_path, slopewise):
    table = read_pasted("id,x,y\na,1,2\nb,2,5\nc,3,4\n").table
    twice = replace(table.columns[0], labels=Labels(["a", "b", "a"]))
    table = replace(table, columns=(twice, *table.columns[1:]))
    save_project(path := tmp_path / "a.slopewise", Project(Document(table, spec_of(table)), View()))
    assert slopewise.fit(path, "--filter", "id=a")["n"] == 2


def test_a_table_of_several_blocks(tmp_path):
    table = Table.of({"x": np.random.default_rng(0).normal(size=40_000), "y": np.full(40_000, np.nan)})
    save_project(path := tmp_path / "big.slopewise", Project(Document(table, spec_of(table)), View()))
    assert bits(open_project(path).document.table) == bits(table)


def test_what_was_deleted_for_good_and_the_sources_folder_stay_out(tmp_path):
    table = edits.delete_rows(read_pasted("who,x,y\nKept,1,2\nSecret,31337.5,4\n").table, np.array([1]))
    document = Document(table, spec_of(table), Source(Origin.FILE, "a.csv", "/private/a.csv"))
    save_project(path := tmp_path / "shared.slopewise", Project(document, View()))
    assert texts(open_project(path).document.table) == texts(table)
    assert not any(
        trace in path.read_bytes() for trace in (b"Secret", b"private", np.float64(31337.5).tobytes())
    )


def test_commands_accept_a_project(saved, slopewise, columns_file):
    result = slopewise.fit(saved)
    assert [c["term"] for c in result["coefficients"]] == ["Intercept", "log(x)", "g[a]"]
    assert (result["robust"], result["rows_edited"], result["rows_excluded"]) == ("HC1", 3, 1)
    assert slopewise.rows("predict", saved, columns_file(x=[0.5], g=["b"]))[0]["fitted"]


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    description = json.loads(parts["project.json"])
    change(description)
    with zipfile.ZipFile(copy := path.with_stem("changed"), "w") as archive:
        for name, content in (parts | {"project.json": json.dumps(description)}).items():
            archive.writestr(name, content)
    return copy


def test_a_newer_or_damaged_project_is_named_as_such(saved, slopewise):
    newer = rewritten(saved, lambda description: description.update(version=FORMAT_VERSION + 1))
    assert "from a newer Slopewise" in slopewise.refusal("fit", newer)
    saved.write_bytes(saved.read_bytes()[:-40])
    assert "work.slopewise: This project is damaged" in slopewise.refusal("fit", saved)


def test_flipped_bytes_never_change_the_data(saved):
    chance, whole, expected, refused = random.Random(2), saved.read_bytes(), contents(rich_project()), 0
    for _ in range(400):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        saved.write_bytes(damaged)
        try:
            assert contents(open_project(saved)) == expected
        except InputError:
            refused += 1
    assert refused > 200


def test_a_garbled_description_is_refused_or_usable(saved):
    chance, refused = random.Random(3), 0

    def garble(node):
        key = chance.choice([*node] if isinstance(node, dict) else range(len(node)))
        if node[key] and isinstance(node[key], dict | list) and chance.random() < 0.9:
            garble(node[key])
        else:
            node[key] = chance.choice([None, -1, 0, 2, 99, 10**30, 0.5, "text", [], {}, True, [[1]]])

    for _ in range(400):
        try:
            project = open_project(rewritten(saved, garble))
        except InputError:
            refused += 1
        else:
            texts(State.solved(project.document, project.view).table)
    assert refused > 200


def test_a_kill_during_a_save_leaves_the_old_project(saved):
    script = (
        "import sys, time; from pathlib import Path\n"
        "from model.files.atomic import writing\n"
        "with writing(Path(sys.argv[1])) as file:\n"
        "    file.write(b'PK'); print('writing', flush=True); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", script, saved], cwd=ROOT, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline().strip() == b"writing"
        save_project(saved, rich_project())
        assert len([*saved.parent.iterdir()]) == 2, "the draft of a running program must stay"
        child.kill()
    assert contents(open_project(saved)) == contents(rich_project())
    assert [*saved.parent.iterdir()] == [saved]


def test_the_degree_of_format_2_becomes_powers_of_the_numbers_alone(tmp_path):
    def cubic(description):
        description["model"]["degree"] = description["pinned"]["model"]["degree"] = 3

    old = shutil.copy(FIXTURES / "format-2.slopewise", tmp_path / "old.slopewise")
    document = open_project(rewritten(old, cubic)).document
    assert (
        document.spec.terms
        == spec_of(document.table, "log(x)", "log(x):log(x)", "log(x):log(x):log(x)", "g").terms
    )
    assert document.pinned.spec.terms == spec_of(document.table, "x", "x^2", "x^3").terms
