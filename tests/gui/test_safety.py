"""Nothing is overwritten, dropped or leaked unasked."""

import os
import zipfile

import pytest

from gui.shell import recovery
from model.files.project.archive import open_project, save_project
from model.files.samples import open_sample
from model.workspace.view import Project, View
from tests.gui.driver import CTRL
from tests.model.helpers import values
from tests.model.test_projects import rewritten

PEOPLE = "name,x,y\nAlice,1,2\nBruno,2,5\nAlice,3,5\nBruno,4,9\n"


@pytest.fixture
def project(user, answers, tmp_path):
    user.load(x=[1, 2, 3], y=[2, 4, 7])
    answers.append(path := tmp_path / "work.slopewise")
    user.keys("Ctrl+S")
    return path


def test_a_pasted_table_is_not_saved_over_the_project(user, project, answers, tmp_path):
    before = project.read_bytes()
    user.plot.setFocus()
    user.paste("t\tv\n1\t3\n2\t5\n")
    answers.append(other := tmp_path / "other.slopewise")
    user.keys("Ctrl+S")
    assert project.read_bytes() == before and values(open_project(other).document.table, 1) == [3, 5]
    user.keys("Ctrl+Z")
    assert user.window.windowTitle().startswith("work.slopewise")


def test_a_second_window_does_not_erase_the_first_ones_save(user, start, project):
    other = start()
    other.open(project)
    for person, text in ((user, "10"), (other, "20")):
        person.table.model().setData(person.table.model().index(0, 1), text)
        person.command("save")
    assert values(open_project(project).document.table, 1)[0] == 10
    assert "another window" in other.error and other.session.unsaved
    other.accept_offer(other.window.errors, "Replace it")
    assert values(open_project(project).document.table, 1)[0] == 20 and not other.session.unsaved


def test_the_offer_to_replace_a_project_does_not_pass_to_a_pasted_table(user, project):
    os.utime(project, (1, 1))
    user.keys("Ctrl+S")
    before = project.read_bytes()
    user.plot.setFocus()
    user.paste("t\tv\n1\t3\n2\t5\n")
    user.accept_offer(user.window.errors, "Replace it")
    assert project.read_bytes() == before and "is gone" in user.error


def test_saving_twice_in_a_hurry_is_no_conflict(user, project):
    with user.held_up(user.session.file_worker):
        for text in ("10", "20"):
            user.table.model().setData(user.table.model().index(0, 1), text)
            user.command("save")
    assert values(open_project(project).document.table, 1)[0] == 20 and not user.error


@pytest.mark.parametrize("command", ["delete_column", "clear"])
@pytest.mark.parametrize("in_model", [False, True])
def test_deleted_names_are_nowhere_in_the_project(user, file, answers, tmp_path, command, in_model):
    user.open(file(PEOPLE))
    if in_model:
        user.tick_predictors("name")
        user.session.show(diagnostics=("added-variable:name[Bruno]",))
    for field in ("test", "new_rows"):
        answers.append(file(PEOPLE, "more.csv"))
        user.window.replacing.pick_side_table(field, "Pick")
        user.settle()
    user.keys("Ctrl+P")
    user.click_cell(0, 0)
    user.command(command)
    answers.append(path := tmp_path / "shared.slopewise")
    user.keys("Ctrl+S")
    with zipfile.ZipFile(path) as archive:
        assert not [name for name in archive.namelist() if b"Bruno" in archive.read(name)]
    assert (open_project(path).document.pinned is not None) == (command == "delete_column" and not in_model)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lost\n20\n30\n", ["lost", "20", "30"]),
        ("lost\n20\n", ["lost", "20", "3"]),
        ("\n20\n\n", ["", "20", ""]),
        ("y\n10\n20\n", ["10", "20", "3"]),
        ("45%\n5%\n", ["0.45", "0.05", "3"]),
    ],
)
def test_a_paste_keeps_every_row_in_its_place(user, text, expected):
    user.load(x=[1, 2, 3], y=[1, 2, 3])
    user.click_cell(0, 1)
    user.paste(text)
    assert user.column(1) == expected


def test_a_pasted_column_brings_its_name_and_equal_texts_stay_one_level(user, file):
    user.open(file(PEOPLE))
    user.click_cell(0, 3)
    user.paste("z\n5\n6\n7\n8\n")
    assert (user.state.table.columns[3].name, user.column(3)) == ("z", [*"5678"])
    user.click_cell(0, 0)
    user.paste("Bruno\n12\n")
    assert values(user.state.table, 0)[::3] == [1, 1] and user.cell(1, 0) == "12"


@pytest.fixture
def unknowns(user):
    user.load(x=[0, 2, 4, 6, 8], y=[0.02, 0.21, 0.39, 0.62, 0.81])
    table = user.panel("Calibrate").sections[0].view
    user.click_cell(0, 0, table)
    user.paste("A\nB\nC\n")
    return table


@pytest.mark.parametrize(
    ("column", "text", "readings", "dilutions"),
    [
        (1, "0.3\n\n0.5\n", ["0.3", "", "0.5"], [*"111"]),
        (1, "lost\n0.4\n0.5\n", ["", "0.4", "0.5"], [*"111"]),
        (1, "0.35\t0.36\n", ["0.35 0.36", "", ""], [*"111"]),
        (0, "A\t0.35\t0.36\t10\nB\t0.5\t\t2\n", ["0.35 0.36", "0.5", ""], ["10", "2", "1"]),
        (0, "A\t0.5\t10\n", ["0.5", "", ""], ["10", "1", "1"]),
        (0, "Sample\tRep 1\tRep 2\nA\t1\t2\n", ["1 2", "", ""], [*"111"]),
    ],
)
def test_pasted_readings_stay_with_their_samples(user, unknowns, column, text, readings, dilutions):
    user.click_cell(0, column, unknowns)
    user.paste(text)
    assert [user.column(i, unknowns)[:3] for i in range(3)] == [[*"ABC"], readings, dilutions]


def test_a_column_that_may_be_either_is_asked_about(user, unknowns):
    user.click_cell(0, 1, unknowns)
    user.paste("0.9\t1\n")
    assert user.error == "Is “1” another reading, or a dilution?" and user.cell(0, 1, unknowns) == ""
    user.accept_offer(user.window.errors, "Another reading")
    assert user.cell(0, 1, unknowns) == "0.9 1"


def test_rows_pasted_to_predict_keep_their_places_and_find_their_columns(user):
    user.load(x=[1, 2, 3], y=[2, 4, 6])
    table = user.panel("Predict").sections[0].view
    user.click_cell(0, 0, table)
    user.paste("id\tx\n#a\t10\n\t\nb\t20\n")
    assert user.column(1, table)[:3] == ["20", "—", "40"]


def test_the_first_change_to_measurements_is_told_once(user):
    banner = user.window.changed_measurements
    user.click(1, 5)
    assert not banner.isVisible()
    user.load(x=[1, 2, 3], y=[2, 4, 7])
    user.drag((3, 7), (3, 6))
    assert banner.isVisible() and user.state.table.changes.rows == 1
    user.accept_offer(banner, "Undo")
    assert not banner.isVisible() and user.column(1) == [*"247"]
    user.drag((3, 7), (3, 6))
    assert not banner.isVisible() and user.state.table.changes.rows == 1


def test_always_locking_holds_for_later_data_and_windows(user, start, file):
    user.load(x=[1, 2, 3], y=[2, 4, 7])
    user.click(1, 6)
    user.accept_offer(user.window.changed_measurements, "Always lock my data")
    assert user.state.view.locked
    again = start()
    assert not again.state.view.locked
    again.open(file(PEOPLE))
    assert again.state.view.locked


def test_with_several_numeric_predictors_only_a_control_click_adds_a_row(user):
    user.load(a=[1, 2, 3, 4], b=[4, 1, 5, 2], y=[2, 4, 7, 9])
    user.tick_predictors("b")
    user.click(1.5, 8)
    assert user.state.table.size == 4 and "made-up values of b" in user.window.status.message.text()
    user.click(1.5, 8, modifiers=CTRL)
    assert user.cell(4, 1) == "3"


def test_a_failed_snapshot_is_tried_again(user, home, qtbot, monkeypatch):
    monkeypatch.setattr(recovery, "_DELAY_MS", 1)
    monkeypatch.setattr(recovery, "_RETRY_MS", 20)
    home.write_text("A file is in the way of the folder.")
    user.click(1, 5)
    qtbot.waitUntil(lambda: "cannot be backed up" in user.error)
    home.unlink()
    qtbot.waitUntil(lambda: user.window.recovery.path.exists() and not user.error)


@pytest.mark.parametrize("lock", ["", "1\npython\nanother-host\n", "{running}\n\n\n"])
def test_a_stale_lock_hides_no_backup(start, home, lock):
    (folder := home / "recovery").mkdir(parents=True)
    save_project(folder / "lost.slopewise", Project(open_sample(), View()))
    (folder / "lost.lock").write_text(lock.format(running=os.getpid()))
    assert start().window.recovered.isVisible()


@pytest.mark.parametrize(
    ("part", "changes"),
    [
        ("model", {"seed": 3_000_000_000, "folds": 40_000_000}),
        ("view", {"extent": [-1.7e308, 1.7e308, 0, 5e-324], "own_line": [1e308, -1e308], "axis": 99}),
    ],
)
def test_a_project_with_extreme_settings_shows_in_every_view(user, project, part, changes):
    user.open(rewritten(project, lambda description: description[part].update(changes)))
    for name in [name for name in user.window.context.actions if name.startswith(("tab ", "panel "))]:
        user.command(name)
        user.window.grab()
    assert user.equation == "y = 2.5·x - 0.6667" and not user.error
    assert user.panel("Score").seed.value() == changes.get("seed", 1)
