"""Commands on other systems and in other languages."""

import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from model.base import errors
from model.base.errors import InputError
from model.base.languages import closest
from model.files import atomic
from tests.conftest import ROOT

POINTS = "x,y\n1,1\n2,3\n3,2\n4,3\n5,5\n"
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks open files")


def run(*arguments, **environment):
    command = [sys.executable, ROOT / "main.py", *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("zh_CN.UTF-8", "zh_CN"), ("zh", "zh_CN"), ("zh_SG", "zh_CN"), ("zh-Hans-HK", "zh_CN"),
        ("zh_TW", "zh_TW"), ("zh_HK.Big5", "zh_TW"), ("zh-Hant", "zh_TW"),
        ("de_DE:zh_TW:en", "zh_TW"), ("en_GB:zh_CN", "en"), ("C.UTF-8", "en"), ("fr", "en"), ("", "en"),
    ],
)  # fmt: skip
def test_the_closest_language(names, expected):
    assert closest(names.split(":")) == expected


@pytest.mark.parametrize(
    ("language", "word"), [("en", "usage: "), ("zh_CN", "slopewise export [-h]"), ("zh_HK", "應變數")]
)
def test_help_prints_under_a_code_page_that_lacks_its_signs(language, word):
    done = run("export", "--help", PYTHONIOENCODING="cp936", LANGUAGE=language)
    assert (
        (done.returncode, done.stderr) == (0, b"")
        and word in done.stdout.decode()
        and "R²" in done.stdout.decode()
    )


def test_results_and_notes_are_in_the_users_language(file):
    done = run("fit", file("温度,产量\n1,1\n2,3\n3,2\n4,\n"), PYTHONIOENCODING="cp936", LANGUAGE="zh_CN")
    assert (
        "使用了 4 行中的 3 行；略去 1 行：产量 缺失。" in done.stdout.decode()
        and "R²" in done.stdout.decode()
    )
    assert "略去 1 行" in done.stderr.decode()


@pytest.mark.parametrize(
    "options",
    [
        "--bootstrap 50 --details",
        "--by g --derive k=2*slope",
        "--cluster g --degree 2 --derive k=[x²]*Intercept",
        "--newey-west --column r=1/(x-2) --unknown 3",
        "--method huber --keep small=x --hold-out 0.2 --details",
    ],
)
def test_what_programs_read_is_the_same_in_every_language(slopewise, columns_file, options):
    path = columns_file(
        x=range(13), y=[1, 3, 2, 3, 5, 8, 6, "", 9, 13, 11, 12, 15], g=[*"ab" * 6, "c"], z=[-999, *range(12)]
    )
    command = ("fit", path, "--y", "y", "--x", "x", *options.split(), "--format")
    for form in ("json", "csv"):
        assert run(*command, form, LANGUAGE="zh_TW").stdout.decode() == slopewise.output(*command, form)


def test_a_derived_value_may_name_a_power_as_it_is_shown(slopewise, columns_file):
    path = columns_file(x=range(5), y=[1, 2, 9, 22, 41])
    assert slopewise.fit(path, "--degree", 2, "--derive", "k=2*[x²]")["derived"][0][
        "estimate"
    ] == pytest.approx(6)


def test_a_formula_and_units_as_a_chinese_input_method_types_them(slopewise, columns_file):
    path = columns_file(**{"时间（s）": [1, 2, 3, 4], "长度(m)": [3, 5, 7, 9.5]})
    options = (
        "--column",
        "倍＝max（[时间（s）]＊２，４）",
        "--where",
        "倍＞３",
        "--y",
        "倍",
        "--x",
        "时间（s）",
    )
    assert slopewise.fit(path, *options)["coefficients"][1]["estimate"] == pytest.approx(1.4)
    assert "m/s" in slopewise.output("fit", path, "--derive", "v=slope")


def test_the_r_script_says_which_column_is_which(slopewise, columns_file, tmp_path):
    path = columns_file(温度=[1, 2, 3, 4], 产量=[3, 5, 7, 9.5])
    slopewise.output("export", path, "r", "--output", script := tmp_path / "fit.R")
    names = dict(re.findall(r"# (\w+) is the column (.*)\.", text := script.read_text("utf-8")))
    y, x = re.search(r"lm\((\w+) ~ (\w+)", text).groups()
    assert [names[y], names[x]] == ["产量", "温度"]


@pytest.fixture
def refusals(monkeypatch):
    """So many tries to replace a file fail, as they do on Windows while it is open."""
    left, replace = [0], Path.replace

    def locked(draft, target):
        if left[0]:
            left[0] -= 1
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr(atomic, "OPEN_FILES_ARE_LOCKED", True)
    monkeypatch.setattr(atomic.time, "sleep", lambda _: None)
    return left


def test_a_passing_lock_is_waited_out_and_a_lasting_one_is_explained(file, refusals):
    path, refusals[0] = file("old"), 3
    atomic.write_text(path, "new")
    refusals[0] = 100
    with pytest.raises(InputError, match=r"data\.csv is open in another program; close it first"):
        atomic.write_text(path, "newer")
    assert path.read_text() == "new" and [*path.parent.iterdir()] == [path]


def test_a_file_that_cannot_be_read_on_windows(monkeypatch):
    monkeypatch.setattr(errors, "OPEN_FILES_ARE_LOCKED", True)
    with pytest.raises(InputError, match="close it first"), errors.about_file("a.csv"):
        raise PermissionError(13, "Permission denied")


@on_windows
def test_a_file_that_is_really_held_open(file, slopewise):
    held = (target := file("old", "out.csv")).open()
    assert "close it first" in slopewise.refusal("fit", file(POINTS), "--output", target)
    threading.Timer(0.3, held.close).start()
    atomic.write_text(target, "new")
    assert target.read_text() == "new"


def test_a_closed_pipe_ends_a_command_quietly(columns_file):
    path = columns_file(x=range(20_000), y=[i % 7 for i in range(20_000)])
    command = [sys.executable, ROOT / "main.py", "predict", path, path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_exported_unknowns_are_the_same_in_every_language(file, tmp_path):
    for language in ("en", "zh_CN"):
        options = ("--unknown", "3", "--bootstrap", "30", "--output", tmp_path / f"{language}.csv")
        run("export", file(POINTS), "unknowns", *options, LANGUAGE=language)
    assert (tmp_path / "zh_CN.csv").read_bytes() == (tmp_path / "en.csv").read_bytes()


def test_a_range_holds_for_an_axis_whose_name_is_translated(file, tmp_path):
    options = ("--plot", "residuals", "--y-range=-40..40", "--output", figure := tmp_path / "a.svg")
    run("export", file(POINTS), "figure", *options, LANGUAGE="zh_CN")
    assert ">40<" in figure.read_text("utf-8")
