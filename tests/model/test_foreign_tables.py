"""Text tables from other languages, instruments and statistics offices."""

import csv
import io
import math
import random
from datetime import date, timedelta

import pytest

from model.reading.options import ReadOptions
from model.reading.reader import read_table
from tests.model.helpers import texts, values


def column_of(file, cells, name="v", **options):
    path = file(f"{name}\tn\n" + "".join(f"{cell}\t{i}.5\n" for i, cell in enumerate(cells)))
    return read_table(path, ReadOptions(**options))


@pytest.mark.parametrize(
    ("encoding", "names", "places"),
    [
        ("cp932", "観測地点,平均気温,降水量の合計", "東京 さいたま 横浜 名古屋"),
        ("euc-kr", "관측지점,평균기온,강수량", "서울 부산 대구 인천"),
        ("cp1251", "Город,Температура воздуха,Количество осадков", "Москва Самара Казань Пермь"),
        ("cp1250", "Miejscowość,Średnia wysokość,Długość ścieżki", "Łódź Gdańsk Białystok Poznań"),
        ("cp1254", "Şehir,Ortalama sıcaklık,Yağış miktarı", "İstanbul Muğla Iğdır Eskişehir"),
    ],
)
def test_a_legacy_encoding_is_read_and_named(file, encoding, names, places):
    rows = "".join(f"{place},{i},{i * i}\n" for i, place in enumerate(places.split()))
    reading = read_table(file(f"{names}\n{rows}", encoding=encoding))
    assert [*texts(reading.table)] == names.split(",")
    assert texts(reading.table)[names.split(",")[0]] == places.split()
    assert [note.key for note in reading.notes] == ["encoding"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12.5*", "13", "14†"], [12.5, 13, 14]),
        (["12.5 e", "13.1", "14.2 p", ": c"], [12.5, 13.1, 14.2, math.nan]),
        (["12[1]", "13", "14 (a)"], [12, 13, 14]),
        (["5 kg", "7.5 kg", "9kg"], [5, 7.5, 9]),
        (["1A", "2A", "3A"], [1, 2, 3]),
        (["4 hours", "5 hrs", "1 h"], [4, 5, 1]),
        (["1 day", "2 days", "10 days"], [1, 2, 10]),
        (["9S", "0.5 S", "4N"], [-9, -0.5, 4]),
        (["$12", "$-", "$(3)"], [12, 0, -3]),
        (["9.5 / 40", "31 / 40", "40 / 40"], [9.5, 31, 40]),
        (["1.5×10⁻³", "2 x 10^4", "3·10²"], [0.0015, 20_000, 300]),
        (["11:00", "12:00", "1:00", "2:00"], [39_600, 43_200, 46_800, 50_400]),
        (["58:30.5", "59:30.5", "00:30.5"], [3510.5, 3570.5, 3630.5]),
        (["7%", "45%", "100 %"], [0.07, 0.45, 1]),
        (["TRUE", "false", "True"], [1, 0, 1]),
        (["-0:00:30", "49:10:00", "2 days, 1:00:00"], [-30, 177_000, 176_400]),
    ],
)
def test_dressed_numbers_are_numbers(file, cells, expected):
    reading = column_of(file, cells)
    assert (reading.table.columns[0].kind, reading.doubts) == ("number", ())
    assert values(reading.table, 0) == pytest.approx(expected, rel=0, abs=0, nan_ok=True)


@pytest.mark.parametrize("cells", [["1A", "2B", "3A"], ["12 Main", "4 Oak", "7 Elm"], ["3b", "4c", "5x"]])
def test_names_that_start_with_digits_are_text(file, cells):
    assert column_of(file, cells).table.columns[0].kind == "text"


@pytest.mark.parametrize(
    ("cells", "option", "choice", "expected"),
    [
        (["5 kg", "700 g", "9 kg"], "mixed_units", "commonest", [5, math.nan, 9]),
        (["5k", "950", "1.2k"], "mixed_units", "ignore", [5, 950, 1.2]),
        (["9:00", "11:30", "2:10"], "times", "running", [32_400, 41_400, 51_000]),
        (["1.2023", "2.2023", "3.2023"], "date_order", "dmy", [19358, 19389, 19417]),
    ],
)
def test_two_readings_are_a_doubt_that_an_option_settles(file, cells, option, choice, expected):
    assert [doubt.option for doubt in column_of(file, cells).doubts] == [option]
    settled = column_of(file, cells, **{option: choice})
    assert not settled.doubts and values(settled.table, 0) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("name", "cells", "last"),
    [
        ("month", ["9.2023", "10.2023", "11.2023"], "2023-11-01"),
        ("v", ["2024-1-5", "2024-1-19", "2024-2-3"], "2024-02-03"),
        ("v", ["202311", "202312", "202401"], "2024-01-01"),
        ("v", ["2024년 1월 3일", "2024년 2월 13일"], "2024-02-13"),
        ("v", ["31/12/48", "31/12/98", "31/12/03"], "2003-12-31"),
        ("date", ["45292", "45293"], "2024-01-02"),
    ],
)
def test_dates_in_short_forms(file, name, cells, last):
    reading = column_of(file, cells, name)
    assert (texts(reading.table)[name][-1], reading.doubts) == (last, ())


STATION = """A station
Estimated values are marked with a * after the value.
Sunshine is taken from an automatic sensor where it is marked so, and otherwise from a recorder.
   yyyy  mm      x       y
               degC   hours
"""


@pytest.mark.parametrize(
    "content",
    [
        "x\ty\tnote\n1,0\t2,0\ta, b\n2,0\t2,5\tc, d\n3,0\t3,0\te, f\n",
        "x,y,z\nNA,NA,NA\n1,2,1\n2,2.5,1\n3,3,1\n",
        "x,y\n1,2\n\n2,2.5\n\n3,3\n",
        "<TICKER>,x,y\nA,1,2\nA,2,2.5\nA,3,3\n",
        "n,x,y\nA,1,2\n#b,2,2.5\nMedia,3,3\n",
        "n,x,y\nA,1,2\nB,3,3\nTotal Wine,2,2.5\nC,NA,1\n",
        "#x  y  z\n#yr mo m/s\n1 2 1\n2 2.5 1\n3 3 1\n",
        "x,y,Start,Increment\nSequence,Volt,-6e-03,1e-05\n1,2\n2,2.5\n3,3\n",
        "n,x,,y\n,1,2,3\n5,1,0,2\n6,2,0,2.5\n7,3,0,3\n",
        "#           x      y  unc. of\n 1958     1.0    2.0     0.25\n 1959     2.0    2.5     "
        "0.25\n 1960     3.0    3.0     0.25\n",
        STATION + "".join(f"   1950  {m:2}    {m}.0     {1.5 + m / 2}*\n" for m in (1, 2, 3)),
    ],
)
def test_every_row_of_data_is_found(file, slopewise, content):
    result = slopewise.fit(file(content), "--x", "x", "--y", "y")
    assert (result["n"], [c["estimate"] for c in result["coefficients"]]) == (3, [1.5, 0.5])


def test_a_remark_after_aligned_columns_costs_no_value(file):
    rows = [f"   {1950 + i}   1    4.0    {i % 9}.5" for i in range(200)]
    table = read_table(file(STATION + "\n".join(rows) + "#  Provisional\n")).table
    assert values(table, 3) == [i % 9 + 0.5 for i in range(200)]


SQUARES = "".join(f"{i}.0,{i * i}.5\n" for i in range(1, 9))


@pytest.mark.parametrize(
    "content",
    [
        "x,y\n" + SQUARES + "36,208\n",
        "n,x,y\nWorld,36,208\n" + "".join(f"A,{line}\n" for line in SQUARES.split()),
        "0,1\n" + SQUARES,
        "1980,1987\n" + SQUARES.replace("\n", ",1,1,1\n"),
    ],
    ids=["sums", "sums on top", "pandas' names", "range of years"],
)
def test_a_row_of_numbers_that_is_no_data(file, content):
    assert read_table(file(content)).table.size == 8


def test_a_first_line_with_the_size_is_no_data(file):
    reading = read_table(file("12 2\n" + "".join(f"{i}.5 {i * i}.5\n" for i in range(12))))
    assert (reading.table.size, [*map(str, reading.notes)]) == (12, ["Passed over line 1 (“12”)."])


def test_a_doubling_series_keeps_its_last_row(columns_file):
    doubling = [2**i for i in range(20)]
    assert read_table(columns_file(x=doubling, y=doubling)).table.size == 20


def test_a_name_can_say_that_times_start_with_minutes(file):
    assert values(column_of(file, ["0:30", "1:15"], "Time (min:sec)").table, 0) == [30, 75]


def test_a_number_among_dates_is_no_date(file):
    days = values(column_of(file, ["1980", "1980 Q1", "1980 Q2", "1980 Q3"]).table, 0)
    assert days == pytest.approx([math.nan, 3652, 3743, 3834], nan_ok=True)


def test_a_label_alone_makes_no_total(file):
    reading = read_table(file("n,x,y\na,1,2\nb,2,5\nc,3,4\nTotal,2,7\n"))
    assert (reading.table.size, [note.key for note in reading.notes]) == (4, ["kept_summary"])


def test_a_sideways_table_is_noticed_and_can_be_turned(file, slopewise):
    path = file("time (s),1,2,3,4,5,6\nheight (m),3,5,7,9,11,13\n")
    assert "sideways" in [note.key for note in read_table(path).notes]
    result = slopewise.fit(path, "--transpose")
    assert {c["term"]: c["estimate"] for c in result["coefficients"]} == {"Intercept": 1, "time (s)": 2}


def test_a_code_for_missing_is_named_and_can_be_heeded(columns_file, slopewise):
    path = columns_file(x=range(12), y=[-999 if i in (3, 8) else 2 * i + 1 for i in range(12)])
    assert "-999 in “y” looks like a code" in slopewise.fit(path)["notes"][0]
    result = slopewise.fit(path, "--missing=-999")
    assert (result["n"], result["coefficients"][1]["estimate"]) == (10, 2)


@pytest.mark.parametrize(
    ("content", "name", "cure"),
    [
        ("<html><body><table><tr><td>1</td></tr></table></body></html>", "a.xls", "HTML page; open it"),
        ('<?xml version="1.0"?><Workbook><Row/></Workbook>', "a.csv", "XML file; open it"),
        (b"\x1f\x8b\x08\x00", "a.csv", "unpack it"),
    ],
)
def test_other_kinds_of_file_are_refused_as_what_they_are(file, slopewise, content, name, cure):
    assert cure in slopewise.refusal("fit", file(content, name))


def test_one_line_of_many_commas_takes_no_room(file):
    rows = [f"{i},{i % 7}.5\n" for i in range(40_000)]
    rows[30_000] = "1,2" + "," * 19_000 + "\n"
    table = read_table(file("x,y\n" + "".join(rows))).table
    assert (table.size, len(table.columns)) == (40_000, 2)


@pytest.mark.parametrize(
    ("columns", "y", "x"),
    [
        ({"t": [0, 1, 3], "x": [1, 4, 6]}, "x", "t"),
        ({"run": [1, 2, 3], "load": [2, 5, 7], "strain": [1, 4, 6], "gain": [9, 9, 9]}, "strain", "load"),
        ({"Unnamed: 0": [0, 4, 9], "a": [2, 5, 7], "b": [1, 4, 6], "b error": [0.1, 0.2, 0.1]}, "b", "a"),
    ],
)
def test_the_first_guess_passes_over_what_was_not_measured(columns_file, slopewise, columns, y, x):
    result = slopewise.fit(columns_file(**columns))
    assert (result["response"], result["coefficients"][1]["term"]) == (y, x)


@pytest.mark.parametrize(
    "levels", [["Jan", "Feb", "Mar", "Apr"], ["Monday", "Tuesday", "Friday"], ["Åre", "Bern", "Évian", "Zug"]]
)
def test_levels_sort_as_people_expect(columns_file, slopewise, levels):
    path = columns_file(g=levels[::-1] * 2, y=range(2 * len(levels)))
    terms = [c["term"] for c in slopewise.fit(path, "--x", "g", "--y", "y")["coefficients"]]
    assert terms[1:] == [f"g[{level}]" for level in levels[1:]]


def test_every_new_row_gets_its_row_out_and_the_notes_are_told(columns_file, file, slopewise):
    data = columns_file(x=[1, 2, 3], y=[3, 5, 7])
    new = file("Plan\nname,x,y\na,1,3\n#b,2,5\nc,lost,1\nMedia,1.5,4\n", "new.csv")
    code, out, err = slopewise("predict", data, new)
    rows = [*csv.DictReader(io.StringIO(out))]
    assert [(row["name"], row["fitted"]) for row in rows] == [
        ("a", "3"),
        ("#b", "5"),
        ("c", ""),
        ("Media", "4"),
    ]
    assert code == 0 and "Passed over line 1" in err and "“lost”" in err
    code, _, err = slopewise("fit", data, "--test", new)
    assert code == 0 and "Passed over line 1" in err and "“lost”" in err


def _number(chance, decimal):
    dress = chance.choice(["{} kg", "{}°C", "€{}", "{}*", "{} e", "{}"])
    numbers = [round(chance.uniform(1, 99), 1) + 0.05 for _ in range(12)]
    is_marked = dress in ("{}*", "{} e")
    cells = [f"{number:.2f}".replace(".", decimal) for number in numbers]
    dressed = [dress.format(cell) if i % 4 == 1 or not is_marked else cell for i, cell in enumerate(cells)]
    return dressed, [round(number, 2) for number in numbers]


def _percent(chance, _decimal):
    shares = [chance.randint(1, 99) for _ in range(12)]
    return [f"{share}%" for share in shares], [float(f"0.{share:02}") for share in shares]


def _truth(chance, _decimal):
    words, truths = chance.choice([("FALSE", "TRUE"), ("false", "true")]), chance.choices([0, 1], k=12)
    return [words[truth] for truth in truths], truths


def _day(chance, _decimal):
    spelling = chance.choice(
        ["{0:%Y%m%d}", "{0.day}.{0.month}.{0.year}", "{0:%d-%b-%y}", "{0.year}/{0.month}/{0.day}"]
    )
    days = [date(1995, 1, 20) + timedelta(400 * i + chance.randint(0, 9)) for i in range(12)]
    return [*map(spelling.format, days)], [(day - date(1970, 1, 1)).days for day in days]


def _log(chance, _decimal):
    seconds = [80_000 + 1000 * i + chance.randint(0, 59) for i in range(12)]
    return [f"{s // 3600 % 24:02}:{s // 60 % 60:02}:{s % 60:02}" for s in seconds], seconds


@pytest.mark.parametrize("seed", range(100))
def test_random_forms_in_a_random_layout(file, seed):
    chance = random.Random(seed)
    delimiter, decimal = chance.choice([",.", ";,", "\t,", "\t."])
    makers = [_number, *chance.choices([_number, _percent, _truth, _day, _log], k=chance.randint(1, 4))]
    chance.shuffle(makers)
    cells, expected = zip(*(make(chance, decimal) for make in makers), strict=True)
    names = [f"name {chr(97 + i)}" for i in range(len(makers))]
    rows, sideways = [names, *zip(*cells, strict=True)], chance.random() < 0.2
    if sideways:
        rows = [*zip(*rows, strict=True)]
    else:
        rows[7:7] = chance.choice([[], [[]], [names], [["# paused"]]])
        rows[1:1] = chance.choice([[], [["(unit)"] * len(names)]])
        rows[:0] = chance.choice([[], [["A title"], ["Made by:", "the lab"], []]])
        rows += chance.choice([[], [[], ["* These values are estimates."]]])
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    reading = read_table(file(text.getvalue()), ReadOptions(transpose=sideways))
    assert ([*texts(reading.table)], reading.doubts) == (names, ())
    assert [values(reading.table, i) for i in range(len(names))] == [*expected]
