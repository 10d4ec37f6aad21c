"""One small file for each form that people's tables take."""

import csv
import io
import random
from datetime import date

import pytest

from model.base import limits
from model.base.errors import Cancelled, InputError
from model.base.progress import Job
from model.reading.options import ReadOptions
from model.reading.reader import read_pasted, read_table
from model.reading.text import decoding
from tests.model.helpers import texts, values

X, Y = [0.125, 2.5, -3.0, 40.0], [1234.5, 2000.0, 17.25, -0.5]
BODY = "0.125,1234.5\n2.5,2000\n-3,17.25\n40,-0.5\n"
CLEAN = "x,y\n" + BODY
FORMS = {
    "semicolons and decimal commas": "x;y\n0,125;1234,5\n2,5;2000\n-3;17,25\n40;-0,5\n",
    "thousands points": "x;y\n0,125;1.234,5\n2,5;2.000\n-3;17,25\n40;-0,5\n",
    "thousands commas": 'x,y\n0.125,"1,234.5"\n2.5,"2,000"\n-3,17.25\n40,-0.5\n',
    "thousands spaces": "x;y\n0,125;1\u00a0234,5\n2,5;2 000\n-3;17,25\n40;-0,5\n",
    "quoted decimal commas": 'x,y\n"0,125","1234,5"\n"2,5",2000\n-3,"17,25"\n40,"-0,5"\n',
    "signs": 'x,y\n12.5%,"$1,234.50 "\n250 %,$2000\n−300%,$17.25\n4000%,($0.50)\n',
    "exponents": "x,y\n1.25E-001,1.2345e3\n2.5D+00,2e3\n-3.,+17.25\n４０,-.5\n",
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": "    x        y\n0.125   1234.5\n  2.5 2000\n   -3\t17.25\n   40     -0.5\n",
    "spaces after commas": CLEAN.replace(",", ", "),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": "\n\nx,y\n\n0.125,1234.5\n,\n2.5,2000\n  \n-3,17.25\n40,-0.5\n,\n\n",
    "title and settings": "Run 4\nOperator,Kim\nPoints,4\n\n" + CLEAN,
    "settings straight above": "Gain,12\nMode,fast\n" + CLEAN,
    "comments": "# made on Monday\n# x,y\n0.125,1234.5\n# paused\n2.5,2000\n-3,17.25\n40,-0.5\n",
    "units row": "x,y\ns,(mV)\n" + BODY,
    "group row": "Input,\n" + CLEAN,
    "repeated header": "x,y\n0.125,1234.5\n2.5,2000\nx,y\n-3,17.25\n40,-0.5\n",
    "total row": CLEAN + "Total,3251.25\n",
    "footer": CLEAN + "\nSource: the lab, 2024\n",
    "second table": CLEAN + "\nResults\nslope,offset\n1.5,2.5\n",
    "comment with a comma": "x,y\n0.125,1234.5\n2.5,2000\n# paused, lamp changed\n-3,17.25\n40,-0.5\n",
    "commented-out row": "% x y\n0.125 1234.5\n# 9 9\n2.5 2000\n\n# second run\n-3 17.25\n40 -0.5\n",
    "statistics below": CLEAN + "\nMin,-0.5\nMax,2000\nStandard deviation,980\n",
    "units in words": "x,y\nseconds,volts\n" + BODY,
    "DOS end mark": CLEAN + "\x1a",
    "byte order mark": "\ufeff" + CLEAN,
}


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_file_reads_as_its_clean_twin(file, form):
    reading = read_table(file(FORMS[form]))
    assert [column.name for column in reading.table.columns] == ["x", "y"]
    assert (values(reading.table, 0), values(reading.table, 1), reading.doubts) == (X, Y, ())


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1,2\n3,4\n", {"Column 1": ["1", "3"], "Column 2": ["2", "4"]}),
        ("a,a,\n1,2,3\n", {"a": ["1"], "a (2)": ["2"], "Column 3": ["3"]}),
        ("x^2,y\n1,2\n", {"x^2": ["1"], "y": ["2"]}),
        ("id,y\n007,1\n12345678901234567890,2\n", {"id": ["007", "12345678901234567890"], "y": ["1", "2"]}),
        ('p,y\n5" pipe,1\n"a, ""b""\nc",2\n', {"p": ['5" pipe', 'a, "b"\nc'], "y": ["1", "2"]}),
        (
            "x,y\n1,2\n3\n4,5,checked\n",
            {"x": ["1", "3", "4"], "y": ["2", "", "5"], "Column 3": ["", "", "checked"]},
        ),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', {"Column 1": ["1", "2"], "x": ["5", "7"], "y": ["6", "8"]}),
        ("land,2019,2020\nA,1.5,2\nB,3,4\n", {"land": ["A", "B"], "2019": ["1.5", "3"], "2020": ["2", "4"]}),
        ("x\n1,5\n2,5\n", {"x": ["1.5", "2.5"]}),
        (
            "town        a     b\nNew York    1     2\nOslo              4\nRome        5     6\n",
            {"town": ["New York", "Oslo", "Rome"], "a": ["1", "", "5"], "b": ["2", "4", "6"]},
        ),
        (
            "who,a,b\nAl,1,2\nBo,2,2\nMax,4,1\n",
            {"who": ["Al", "Bo", "Max"], "a": ["1", "2", "4"], "b": ["2", "2", "1"]},
        ),
    ],
)
def test_names_and_cells(file, content, expected):
    assert texts(read_table(file(content)).table) == expected


@pytest.mark.parametrize(
    "content",
    [
        "n,x,y\nTotal,6,7.5\nA,1,2\nB,2,2.5\nC,3,3\n",
        "n,x,y\nA,1,2\nA,2,2.5\nA Total,3,4.5\nB,3,3\nGrand Total,6,7.5\n",
        "n,x,y\nA,1,2\nB,2,2.5\nC,3,3\nMean,2,2.5\nSD,1,0.5\n%CV,50,20\n",
        "x,y,note\n1,2,\n2,2.5,\n3,3,mean of two\n",
        "x,y,,,\n1,2,,slope:,0.5\n2,2.5,,,\n3,3,,,\n",
        '"x" "y" "g"\n"3" 1 2 "a"\n"7" 2 2.5 "b"\n"8" 3 3 "a"\n',
        "Sample   x   y\nStd 1   1   2\nStd 2   2   2.5\nStd 3   3   3\n",
        '"TOA5","site","CR1000","4521","os"\n"n","x","y"\n"RN","V","degC"\n"","Smp","Avg"\n7,1,2\n8,2,2.5\n9,3,3\n',
    ],
)
def test_only_the_data_is_fitted(file, slopewise, content):
    result = slopewise.fit(file(content), "--x", "x", "--y", "y")
    assert (result["n"], [c["estimate"] for c in result["coefficients"]]) == (3, [1.5, 0.5])


def test_a_point_that_may_group_thousands_is_a_doubt(file):
    assert read_table(file("x\ty\n1\t950\n2\t2.500\n3\t3.100\n")).doubts[0].option == "decimal"
    assert values(read_table(file("x;y\n1;1.200 €\n2;2.500 €\n")).table, 1) == [1200, 2500]
    assert not read_table(file("x\ty\n1\t2\n2\t2.125\n3\t3.375\n")).doubts


def test_strays_keep_their_text_and_are_counted(file, slopewise):
    path = file("x,y\n1,<LOD\n2,n.d.\n3,3\n4,NA\n5,5\n6,6.5\n")
    assert texts(read_table(path).table)["y"] == ["<LOD", "n.d.", "3", "NA", "5", "6.5"]
    result = slopewise.fit(path)
    assert (result["n"], result["rows_left_out"]) == (3, 3)
    assert "2 cells without a number" in result["notes"][0]


def test_gaps_keep_their_own_texts_among_many_numbers(file):
    rows = [[str(i + 0.5), str(i + 0.25)] for i in range(300)]
    rows[7][0], rows[150], rows[299][1] = "NA", ["", "<LOD"], "n.d."
    table = read_table(file("Title\n\nx,y\n" + "".join(f"{x},{y}\n" for x, y in rows))).table
    assert [*map(list, zip(*texts(table).values(), strict=True))] == rows


def test_a_row_shifted_by_an_unquoted_comma_is_excluded(file, slopewise):
    result = slopewise.fit(file("x,y\n1,2\n2,4\n3,6\n4,7,5\n5,10\n"))
    assert (result["n"], result["rows_excluded"], result["coefficients"][1]["estimate"]) == (4, 1, 2)


def test_what_was_passed_over_is_reported_and_can_be_taken_back(file):
    path = file("Run 4\n" + CLEAN + "Total,3251.25\n")
    assert [*map(str, read_table(path).notes)] == [
        "Passed over line 1 (“Run 4”).",
        "Passed over line 7 (“Total”).",
    ]
    assert values(read_table(path, ReadOptions(first_row=4, last_row=7)).table, 1) == [*Y[1:], 3251.25]
    assert read_table(path, ReadOptions(header_row=3)).table.columns[0].name == "0.125"


@pytest.mark.parametrize(
    ("last", "first_value", "last_text"),
    [("1;0,125", 1.234, "0.125"), ("1;1,234.5", 1234, "1234.5")],
)
def test_the_last_row_can_decide_the_decimal_mark(file, last, first_value, last_text):
    table = read_table(file("x;y\n" + "1;1,234\n" * 4000 + last)).table
    assert (values(table, 1)[0], texts(table)["y"][-1]) == (first_value, last_text)


@pytest.mark.parametrize("size", [7, 64, 1000])
def test_pieces_may_end_anywhere(file, monkeypatch, size):
    content = "n,x\r\n" + '"Zürich\r\n€",1.5\r\nb,NA\r\n' * 300 + "c,2,late\r\n"
    whole = texts(read_table(file(content)).table)
    monkeypatch.setattr(decoding, "PIECE_BYTES", size)
    assert texts(read_table(file(content)).table) == whole
    assert whole["n"][-3:] == ["Zürich\n€", "b", "c"]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8", "Länge (µm)"),
        ("utf-16", "吸光度"),
        ("utf-16-le", "Länge"),
        ("gbk", "样品浓度"),
        ("big5", "樣品濃度"),
        ("cp1252", "Température (°C)"),
    ],
)
def test_encodings(file, encoding, name):
    assert read_table(file(CLEAN.replace("x", name), encoding=encoding)).table.columns[0].name == name


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_in_the_last_row(file, encoding):
    path = file("town,x\n" + "Bern,1\n" * 200_000 + "Zürich,2\n", encoding=encoding)
    assert read_table(path).table.columns[0].text(200_000) == "Zürich"


@pytest.mark.parametrize(
    ("cells", "second"),
    [
        (["2024-01-31", "2024-02-03"], "2024-02-03"),
        (["31/01/2024", "03/02/2024"], "2024-02-03"),
        (["1/31/24", "2/3/24"], "2024-02-03"),
        (["01.01.2024", "03.02.2024"], "2024-02-03"),
        (["31 Jan 2024", "3-Feb-24"], "2024-02-03"),
        (["Jan 31, 2024", "February 3, 2024"], "2024-02-03"),
        (["2024年1月31日", "2024年2月3日"], "2024-02-03"),
        (["2024-01", "2024-02"], "2024-02-01"),
        (["Jan-24", "Feb-24"], "2024-02-01"),
        (["2024 Q1", "2024-Q3"], "2024-07-01"),
        (["31JAN2024", "3. Mär 2024"], "2024-03-03"),
        (["1/15/72", "1/15/65"], "1965-01-15"),
        (["20240131", "20240203"], "2024-02-03"),
        (["2024-01-31T00:00:00Z", "2024-02-03T10:30:00.250+01:00"], "2024-02-03 09:30:00.250"),
        (["1/31/2024 1:00 AM", "2/3/2024 12:05 PM"], "2024-02-03 12:05:00"),
    ],
)
@pytest.mark.parametrize("copies", [1, 30])
def test_dates(file, cells, second, copies):
    reading = read_table(file("date;y\n" + "".join(f"{cell};1\n" for cell in cells * copies)))
    assert (reading.table.columns[0].kind, texts(reading.table)["date"][1], reading.doubts) == (
        "date",
        second,
        (),
    )


@pytest.mark.parametrize("gap", ["NA", ""])
@pytest.mark.parametrize("padding", ["", " "])
def test_compact_dates_stay_dates_beside_gaps_and_padding(file, gap, padding):
    table = read_table(file(f"date,y\n20240131{padding},1\n{gap},2\n20240201{padding},3\n")).table
    assert texts(table)["date"] == ["2024-01-31", gap, "2024-02-01"]


def test_times_count_seconds(file):
    assert values(read_table(file("t,y\n0:00:22,1\n25:01:02.5,2\n")).table, 0) == [22, 90062.5]
    assert values(read_table(file("t,y\n23:59:00,1\n00:01:00,2\n")).table, 0) == [86_340, 86_460]


def test_real_doubt_is_named_and_an_option_settles_it(file, slopewise):
    dates = file("d,x,y\n01/02/2024,1,1\n01/03/2024,2,3\n")
    assert "“01/02/2024” in “d” could have the day or the month first" in slopewise.refusal(
        "fit", dates, "--x", "d"
    )
    assert slopewise.fit(dates, "--x", "d", "--date-order", "mdy")["coefficients"][1]["estimate"] == 2
    assert slopewise.fit(dates)["n"] == 2
    numbers = file("x\ty\n1\t1,500\n2\t2,500\n")
    assert "could be 1500 or 1.500. Say which with --decimal" in slopewise.refusal("fit", numbers)
    assert [slopewise.fit(numbers, "--decimal", mark)["coefficients"][1]["estimate"] for mark in ".,"] == [
        1000,
        1,
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (bytes(range(256)) * 9, "not a text file"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b'x,y,note\n1,2,"fine"\n3,4,"cut sh', "cut short"),
        ("x,y\n1,2\n".encode("utf-16")[:-1], "cut short"),
        (b"x,y\n1,5,2,5\n3,5,4,5\n", "both separator and decimal mark"),
        (b"x" + b",1" * 20_001 + b"\n", "limit of 20,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file(file, slopewise, content, message):
    refusal = slopewise.refusal("fit", file(content))
    assert refusal.startswith("data.csv: ") and message in refusal


def test_a_missing_file_and_too_many_rows(tmp_path, file, slopewise, monkeypatch):
    assert "gone.csv: No such file" in slopewise.refusal("fit", tmp_path / "gone.csv")
    monkeypatch.setattr(limits, "ROWS", limits.Limit(3, limits.ROWS.refusal))
    assert "limit of 3 rows" in slopewise.refusal("fit", file(CLEAN))


def test_reading_can_be_cancelled(file):
    def read():
        job.cancelled = True
        read_table(file(CLEAN))

    with pytest.raises(Cancelled):
        (job := Job()).run(read)


@pytest.mark.parametrize("seed", range(150))
def test_a_random_table_in_a_random_dialect(file, seed):
    chance = random.Random(seed)
    size, words = chance.randint(3, 30), ["red", "two words", "a, b", 'say "hi"', "x;y", "größer"]
    makers = [
        lambda: chance.randint(-999, 999),
        lambda: round(chance.gauss(0, 50), 2) + 0.0,
        lambda: chance.gauss(0, 1) * 10.0 ** chance.randint(-9, 9),
        lambda: chance.choice(words),
        lambda: date.fromordinal(chance.randint(720_000, 740_000)),
    ]
    kinds = [0, 2, *chance.choices(range(5), k=chance.randint(0, 4))]
    chance.shuffle(kinds)
    columns = {f"name {chr(97 + i)}": [makers[kind]() for _ in range(size)] for i, kind in enumerate(kinds)}
    delimiter, decimal = chance.choice(",;\t|"), chance.choice(".,")
    text = io.StringIO()
    quoting, line_end = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), chance.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    writer.writerows(chance.choice([[], [["A title"]], [["Operator:", "Kim"], []]]))
    writer.writerow(columns)
    for row in zip(*columns.values(), strict=True):
        writer.writerow(repr(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row)
    writer.writerows(chance.choice([[], [[]], [[], ["Source: none"]]]))
    table = read_table(file(text.getvalue(), encoding=chance.choice(["utf-8", "utf-8-sig", "utf-16"]))).table
    assert texts(table) == {
        name: [str(c).removesuffix(".0") for c in cells] for name, cells in columns.items()
    }


def mangled(chance):
    text = list(chance.choice([*FORMS.values()]))
    scraps = [
        '"',
        ",",
        ";",
        "\t",
        "\n",
        "\r",
        " ",
        "#",
        "-",
        "1e999",
        "31/02/2024",
        "12:30",
        "é",
        "\0",
        "Total",
        "9" * 30,
    ]
    for _ in range(chance.randint(1, 12)):
        place = chance.randrange(len(text) + 1)
        text[place : place + chance.choice([0, 0, 1, 9])] = [chance.choice(scraps)]
    return "".join(text)


def test_mangled_tables_end_in_a_table_or_a_refusal():
    chance, read = random.Random(1), 0
    for _ in range(400):
        rows = {
            name: chance.randint(name != "header_row", 7) for name in ("header_row", "first_row", "last_row")
        }
        options = ReadOptions(**{name: row for name, row in rows.items() if chance.random() < 0.15})
        try:
            table = read_pasted(mangled(chance), options).table
        except InputError:
            continue
        assert all(len(cells) == table.size > 0 for cells in texts(table).values())
        read += 1
    assert read > 200
