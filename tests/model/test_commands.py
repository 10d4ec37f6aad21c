import errno
import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.conftest import ROOT

POINTS = "x,y\n1,1\n2,3\n3,2\n4,3\n5,5\n"


def roles(result):
    return result["response"], result["coefficients"][1]["term"]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("a,b,c,d", ("d", "a")),
        ("a,Y,X,d", ("Y", "X")),
        ("y,b,c,d", ("y", "b")),
        ("a,b,c,x", ("c", "x")),
        ("row,b,c,year", ("c", "b")),
        ("dose,b,c,sample id", ("c", "dose")),
    ],
)
def test_roles_are_guessed(slopewise, file, header, expected):
    assert roles(slopewise.fit(file(f"{header}\n1,5,2,7\n2,3,9,1\n3,8,4,4\n"))) == expected


@pytest.mark.parametrize("weights", ["sd", "3", "1/sd^2", "1/x", "1/dose"])
def test_weights_take_no_role(slopewise, file, weights):
    path = file(
        "dose,signal,sd\n1,5,2\n2,3,9\n3,8,4\n"
        if "sd" in weights or weights == "3"
        else "dose,signal\n1,5\n2,3\n3,8\n"
    )
    assert roles(slopewise.fit(path, "--weights", weights)) == ("signal", "dose")


def test_terms_by_name_position_and_form(slopewise, file):
    path = file("a:b,,1,log(z),z\n1,,5,2,7\n2,,3,9,1\n4,,8,4,4\n9,,1,1,2\n")
    assert roles(slopewise.fit(path, "--y", "5", "--x", "a:b")) == ("z", "a:b")
    assert roles(slopewise.fit(path, "--y", "1", "--x", "LOG(Z)")) == ("1", "log(z)")
    assert roles(slopewise.fit(path, "--y", "1/z", "--x", "a:b^2:4")) == ("1/z", "a:b^2:log(z)")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--x", "__import__('os')"], "There is no column"),
        (["--x", "xx"], "did you mean “x”"),
        (["--x", "y", "--y", "y"], "is the response"),
        (["--degree", "13"], "limit of 12"),
        (["--degree", "0"], "whole number from 1"),
        (["--level", "95"], "between 0 and 1"),
        (["--encoding", "klingon"], "not a known encoding"),
        (["--delimiter", "ab"], "cannot be a delimiter"),
        (["--filter", "x"], "Write the filter as"),
    ],
)
def test_bad_arguments_get_one_sentence(slopewise, file, arguments, message):
    assert message in slopewise.refusal("fit", file(POINTS), *arguments)


def test_too_many_levels_or_coefficients(slopewise, columns_file):
    path = columns_file(
        g=[f"g{i % 201}" for i in range(900)],
        h=[f"h{i % 30}" for i in range(900)],
        k=[f"k{i % 29}" for i in range(900)],
        y=range(900),
    )
    assert "“g”, which looks like an ID, is past the limit of 200" in slopewise.refusal(
        "fit", path, "--x", "g"
    )
    assert "limit of 500 coefficients" in slopewise.refusal("fit", path, "--x", "h:k")


def test_predict_writes_a_row_for_each_row(slopewise, file):
    code, out, err = slopewise("predict", file(POINTS), file("id,x\n007,7\n008,\n,\n=1+1,2\n", "new.csv"))
    lines = [line.split(",")[:3] for line in out.splitlines()]
    assert (code, lines) == (
        0,
        [["id", "x", "fitted"], ["007", "7", "6"], ["008", "", ""], ["", "", ""], ["'=1+1", "2", "2"]],
    )
    assert "1 new row is outside the data's range" in err


def test_predict_names_what_is_missing(slopewise, file):
    data = file("x,g,y\n1,a,1\n2,b,3\n3,a,2\n4,b,3\n")
    model = ("--x", "x", "--x", "g")
    assert "lack the column “g”" in slopewise.refusal("predict", data, file("x\n1\n", "new.csv"), *model)
    assert "Row 2 of the new rows has the unknown g “c”" in slopewise.refusal(
        "predict", data, file("x,g\n1,a\n1,c\n", "new.csv"), *model
    )


def test_a_failed_write_leaves_the_old_file_whole(slopewise, file, tmp_path, monkeypatch):
    data, target = file(POINTS), file("precious", "out.csv")

    def full_disk(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    assert "out.csv could not be written (No space left" in slopewise.refusal("fit", data, "--output", target)
    assert (target.read_text(), sorted(tmp_path.iterdir())) == ("precious", [data, target])
    assert "could not be written" in slopewise.refusal("fit", data, "--output", tmp_path / "no" / "out.csv")


def test_the_command_line_loads_no_qt(file):
    script = "import sys, main; main.main(sys.argv[1:]); sys.exit('PySide6' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, "fit", file(POINTS)], cwd=ROOT, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.decode().startswith("y = 0.8·x + 0.4\n")


@pytest.mark.parametrize("victim", ["data.csv", "new.csv", "test.csv", "link.csv", "work.slopewise"])
def test_the_output_never_replaces_an_input_or_a_project(slopewise, file, tmp_path, victim):
    data, new, test, _ = (
        file(POINTS, name) for name in ("data.csv", "new.csv", "test.csv", "work.slopewise")
    )
    os.link(data, tmp_path / "link.csv")
    assert "choose another name" in slopewise.refusal(
        "predict", data, new, "--test", test, "--output", tmp_path / victim
    )
    assert "being read" in slopewise.refusal("export", data, "data", "--output", data)
    assert (tmp_path / victim).read_text() == POINTS


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize("command", ["fit data.csv", "predict data.csv data.csv"])
def test_output_that_cannot_be_written_gets_one_sentence(file, tmp_path, command, redirection):
    file(POINTS)
    line = f"'{sys.executable}' '{ROOT}/main.py' {command} {redirection}"
    done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "could not be written" in done.stderr


def test_too_many_folds_are_refused(slopewise, columns_file):
    path = columns_file(x=range(40_000), y=[i % 7 for i in range(40_000)])
    assert "limit of 1,000 folds" in slopewise.refusal(
        "fit", path, "--folds", 39_000, "--details", "--format", "json"
    )


def test_a_control_character_leaves_a_figure_well_formed(qapp, slopewise, file, tmp_path):
    path = file("x\x01<,y\x1b\n1,1\n2,3\n3,2\n")
    slopewise.output("export", path, "figure", "--title", "a\x02\uffff", "--output", tmp_path / "f.svg")
    assert "x�<" in "".join(text.text for text in ElementTree.parse(tmp_path / "f.svg").findall(".//{*}text"))


def test_weights_from_the_response_allow_negative_readings(slopewise, columns_file):
    x, y = np.arange(5.0), np.array([-0.2, 1.1, 2.0, 2.8, 4.3])
    result = slopewise.fit(columns_file(x=x, y=y), "--weights", "1/y^2")
    assert result["coefficients"][1]["estimate"] == pytest.approx(np.polyfit(x, y, 1, w=1 / abs(y))[0])


def test_test_data_with_a_negative_uncertainty_is_not_scored(slopewise, columns_file):
    data = columns_file(x=[1, 2, 3], y=[1, 3, 2], s=[1, 1, 2])
    test = columns_file("test.csv", x=[1, 2], y=[1, 2], s=[1, -1])
    assert "Row 2 of the test data" in slopewise.output(
        "fit", data, "--y", "y", "--x", "x", "--sd", "s", "--test", test
    )


def test_known_uncertainties_are_not_said_to_allow_for_uneven_scatter(slopewise, columns_file):
    x = np.arange(1.0, 81)
    path = columns_file(x=x, y=x + x * (-1) ** x / 10, s=[4] * 80)
    text = slopewise.output("fit", path, "--y", "y", "--x", "x", "--sd", "s", "--details")
    assert "the uncertainties do not follow it" in text and "which the errors allow for" not in text


def test_json_lists_of_other_lengths_are_named(slopewise, file):
    path = file('{"x": [1, 2, 3], "w": [5, 6], "y": [2, 4, 7]}', "a.json")
    assert "Passed over these lists, which are shorter than the table: w." in slopewise.fit(path)["notes"]
    assert "a.json" in slopewise.refusal("fit", file('{"a": {}, "b": {}}', "a.json"))


def test_an_error_far_below_the_last_digit_of_its_value(slopewise, file):
    assert "k = 1e30" in slopewise.output("fit", file(POINTS), "--derive", "k = slope + 1e30")
