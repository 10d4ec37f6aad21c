"""Formulas against plain Python, and the parser against nonsense."""

import math
import operator
import random
import statistics
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from model.base.errors import InputError
from model.data import computed, edits
from model.data.blocks import BLOCK
from model.data.column import Cells
from model.data.formula_inputs import TableRows, parsed, written
from model.data.table import Table
from model.editing import canvas_edits, column_edits, formula_edits
from model.formulas.completion import completions
from model.formulas.evaluate import evaluate
from model.formulas.tokens import FormulaError
from model.reading.reader import read_pasted
from model.workspace.document import Document
from tests.model.helpers import spec_of, to_digits, values

_chance = random.Random(0)
ROWS = [
    {
        "a": _chance.choice([None, 0, -2, 3, round(_chance.uniform(-9, 9), 3)]),
        "t10 (s)": _chance.choice([None, 1, *(round(_chance.uniform(0, 50), 2) for _ in range(4))]),
        "g": _chance.choice([None, "low", "Low", "high"]),
        "when": _chance.choice(
            [None, *[datetime(1950, 1, 1) + timedelta(hours=_chance.randrange(10**6))] * 4]
        ),
    }
    for _ in range(40)
]
TABLE = read_pasted(
    "\n".join(
        [
            "id,a,t10 (s),g,when",
            *(",".join(["1", *(str(v or (0 if v == 0 else "")) for v in r.values())]) for r in ROWS),
        ]
    )
).table
UNARY = {name: getattr(math, name) for name in "exp log log10 log2 sqrt sin cos tan asin acos atan".split()}  # noqa: SIM905
UNARY |= {"ln": math.log, "abs": abs, "-": operator.neg}
BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow}
COMPARISONS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
PARTS = {
    "year": lambda d: d.year,
    "month": lambda d: d.month,
    "weekday": datetime.isoweekday,
    "hour": lambda d: d.hour,
}


def applied(function, *columns):
    """A gap is None, and so is whatever Python refuses to compute."""

    def one(*arguments):
        try:
            result = None if None in arguments else function(*arguments)
        except (ArithmeticError, ValueError):
            return None
        return result if result is None or math.isfinite(result) else None

    return [*map(one, *columns)]


def column(name):
    return [row[name] for row in ROWS]


def random_number(chance, depth):
    """Return the text of a formula, and what plain Python makes of it in each row."""
    kind = chance.randrange(3) if depth == 0 else chance.randrange(3, 11)
    if kind == 0:
        return str(number := chance.choice([2, 3, 0.5, 10, 0])), [number] * len(ROWS)
    if kind == 1:
        return chance.choice([("a", column("a")), ("[t10 (s)]", column("t10 (s)"))])
    if kind == 2:
        return f"{(part := chance.choice([*PARTS]))}(when)", applied(PARTS[part], column("when"))
    (left, first), (right, second) = (random_number(chance, chance.randrange(depth)) for _ in "ab")
    if kind < 6:
        return f"({left} {(sign := chance.choice([*BINARY]))} {right})", applied(BINARY[sign], first, second)
    if kind == 6:
        return f"({(name := chance.choice([*UNARY]))}({left}))", applied(UNARY[name], first)
    if kind == 7:
        return f"{(pick := chance.choice([min, max])).__name__}({left}, {right})", applied(
            pick, first, second
        )
    if kind == 8:
        return f"lag({left}, {(rows := chance.randint(1, 3))})", [None] * rows + first[:-rows]
    if kind == 9:
        name, function = chance.choice([("mean", statistics.fmean), ("sd", statistics.stdev)])
        return f"{name}(a)", [function([v for v in column("a") if v is not None])] * len(ROWS)
    test, truths = random_truth(chance, depth - 1)
    chosen = [None if t is None else a if t else b for t, a, b in zip(truths, first, second, strict=True)]
    return f"if({test}, {left}, {right})", chosen


def random_truth(chance, depth):
    if (kind := chance.randrange(4 if depth else 2)) == 0:
        return 'g = "low"', applied("low".__eq__, column("g"))
    if kind == 1:
        (left, first), (right, second) = (random_number(chance, depth) for _ in "ab")
        sign = chance.choice([*COMPARISONS])
        return f"{left} {sign} {right}", applied(getattr(operator, COMPARISONS[sign]), first, second)
    (left, first), (right, second) = (random_truth(chance, depth - 1) for _ in "ab")
    if kind == 2:
        return f"not ({left})", applied(operator.not_, first)
    word, function = chance.choice([("and", operator.and_), ("or", operator.or_)])
    return f"({left}) {word} ({right})", applied(function, first, second)


def result(text, table=TABLE):
    return evaluate(parsed(text, table), TableRows(table, table.order.slots())).tolist()


@pytest.mark.parametrize("seed", range(10))
def test_random_formulas_agree_with_plain_python_and_read_back_as_written(seed):
    chance, known = random.Random(seed), 0
    for _ in range(100):
        text, expected = random_number(chance, 4)
        known += sum(value is not None for value in expected)
        wanted = [math.nan if value is None else value for value in expected]
        assert result(text) == pytest.approx(wanted, rel=1e-9, abs=1e-12, nan_ok=True), text
        assert parsed(written(parsed(text, TABLE), TABLE), TABLE) == parsed(text, TABLE), text
    assert known > 1000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-3^2", -9), ("2^3^2", 512), ("2^-1", 0.5), ("8/4/2", 1), ("1-2-3", -4), ("1+2*3", 7), ("=3²", 9),
        ("not 1 > 2 and 2 > 3", 0), ("1 < 2 or 2 < 1 and 2 < 1", 1), ("6 ÷ 2 × 3 − 1", 8), ("SQRT(4)", 2),
        ("round(2.5)", 3), ("round(-2.5)", -3), ("round(1250, -2)", 1300), ("date(1970, 2, 1)", 31),
        ('date("1970-01-03")', 2), ("date(2023, 2, 29)", math.nan), ("1/(1/0)", math.nan), ("2*pi", math.tau),
    ],
)  # fmt: skip
def test_precedence_and_conventions(text, expected):
    assert result(text)[0] == to_digits(expected, 15)


def test_halves_round_away_from_zero_as_they_are_written():
    texts = [f"{i}.{j:02}5" for i in (-7, 1, 123) for j in range(100)]
    wanted = [float(Decimal(text).quantize(Decimal("0.01"), ROUND_HALF_UP)) for text in texts]
    assert result("round(x, 2)", Table.of({"x": [*map(float, texts)]})) == wanted


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("a + tmp", "tmp", "no column"),
        ("C1/10", "C1", "write [t10 (s)]"),
        ("t10 (s)/10", "t10", "[t10 (s)]"),
        ("2 a", "a", "operator"),
        ("log(a", "(", "never closed"),
        ("1 + g * 2", "g * 2", "not text"),
        ("month(a)", "month(a)", "needs a date"),
        ("0 < a < 1", "<", "Join two"),
        ("if(a, 1, 2)", "if(a, 1, 2)", "condition"),
        ('__import__("os").system("true")', ".", "no meaning"),
        ("eval(a)", "eval", "no function"),
        ("a.__class__", "a.__class__", "no column"),
    ],
)
def test_a_fault_is_named_at_its_place(text, place, words):
    with pytest.raises(FormulaError) as caught:
        parsed(text, TABLE)
    assert text[caught.value.start : caught.value.stop] == place and words in str(caught.value)


@pytest.mark.parametrize(
    "text", ["(" * 5000 + "1", "-" * 5000 + "1", "a+" * 5000 + "a", "a^" * 5000 + "a", " " * 10**7]
)
def test_a_formula_too_deep_or_too_long_is_refused(text):
    with pytest.raises(FormulaError, match="past the limit"):
        parsed(text, TABLE)


@pytest.mark.parametrize("seed", range(5))
def test_the_parser_only_ever_gives_a_formula_that_runs_or_a_place(seed):
    chance, accepted = random.Random(seed), 0
    pieces = [*"()[],+-*/^=<>!\"'²;.\0\n é😀", "a", "g", "when", "1e999", "1e308", "0", " and ", "not "]
    pieces += ["if(", "lag(", "mean(", "date(", "round(", '"low"', '"2001-02-03"', '""']
    for _ in range(1500):
        text = random_number(chance, 2)[0] if chance.random() < 0.7 else ""
        for _ in range(chance.randint(1, 4)):
            place = chance.randint(0, len(text))
            text = text[:place] + chance.choice(pieces) + text[place + chance.choice([0, 1, 1, 4]) :]
        try:
            found = result(text)
        except FormulaError as error:
            found = error
        if isinstance(found, FormulaError):
            assert 0 <= found.start <= found.stop <= len(text), text
        else:
            accepted += 1
            assert len(found) == len(ROWS) and not np.isinf(found).any(), text
    assert accepted > 30


@pytest.mark.parametrize(
    ("typed", "start", "options"),
    [("2*t1", 2, ["[t10 (s)]"]), ("[t10 (", 0, ["[t10 (s)]"]), ("w", 0, ["when", "weekday("]), ("a", 0, []),
     ('g = "w', 6, []), ("1e", 2, [])],
)  # fmt: skip
def test_names_complete(typed, start, options):
    assert completions(typed, [c.name for c in TABLE.columns]) == (start, options)


def document_with(columns, **formulas):
    table = Table.of(columns)
    document = Document(table, spec_of(table))
    for name, text in formulas.items():
        document = formula_edits.with_formula(document, None, name, text)
    return document


def typed(document, slot, column_id, value):
    table = edits.set_cells(document.table, np.array([slot]), {column_id: Cells(value)})
    return document.with_table(table).followed(document)


def test_columns_follow_through_chains_renames_and_deleted_rows():
    document = document_with({"x": [1, 2, 6], "y": [1, 2, 3]}, u="x * 10", v="u - mean(u)", w="lag(u)")
    document = typed(column_edits.rename_column(document, 0, "L (m)"), 0, 0, 4)
    assert written(document.table[2].formula, document.table) == "[L (m)] * 10"
    assert values(document.table, 3) == [0, -20, 20]
    table = document.with_table(edits.delete_rows(document.table, np.array([1]))).followed(document).table
    assert (values(table, 3), values(table, 4)[1]) == ([-10, 10], 40)


def test_a_column_that_is_named_after_its_formula_keeps_up_with_it():
    document = formula_edits.with_formula(document_with({"x": [1], "y": [1]}), None, "", "x^2")
    document = formula_edits.with_formula(document, 2, "x^2", "x^3")
    assert column_edits.rename_column(document, 0, "L").table[2].name == "L^3"


def test_an_edit_recomputes_only_the_blocks_that_it_reaches():
    before = document_with({"x": np.arange(4 * BLOCK), "y": np.zeros(4 * BLOCK)}, u="x / 2", v="lag(u)")
    after = typed(before, 2 * BLOCK - 1, 0, -8).table
    assert [after.changed_blocks(before.table, (i,)) for i in (2, 3)] == [{1}, {2}]
    assert after[3].values.at(2 * BLOCK) == -4


def test_circles_and_the_loss_of_a_source_are_refused_by_name():
    document = document_with({"x": [1], "y": [1]}, u="x * 10", v="u + 1")
    for change, words in (
        (lambda: formula_edits.with_formula(document, 2, "", "v"), "u → v → u"),
        (lambda: formula_edits.with_formula(document, 0, "", "y"), "“x” holds data"),
        (lambda: formula_edits.with_formula(document, 2, "", '"text"'), "break the formula u + 1"),
        (lambda: column_edits.delete_column(document, 0), "as u is computed from it"),
        (lambda: typed(document, 0, 2, 5), "“u” is computed"),
    ):
        with pytest.raises(InputError) as caught:
            change()
        assert words in str(caught.value)


def test_a_gap_has_a_reason():
    table = document_with({"x": [-1, math.nan], "y": [1, 1]}, u="2 + sqrt(x)").table
    reasons = [computed.why_gap(table, table[2].formula, slot) for slot in (0, 1)]
    assert reasons == ["sqrt(x) is undefined here.", "There is no value for x."]


@pytest.mark.parametrize(
    "text",
    [
        "(x - 32) * 5 / 9",
        "1 / x",
        "(x / 10)^2",
        "-x^3",
        "2^x",
        "log10(abs(x))",
        "sin(x)",
        "cos(x)",
        "tan(x)",
        "exp(x) - mean(y)",
        "sqrt(9 - x)",
        "atan(x)",
    ],
)
def test_a_point_on_a_computed_axis_moves_its_source(text):
    before = document_with({"x": [-2.5], "y": [1]}, u=text, v="3 * u")
    table = canvas_edits.move_points(
        before.table, np.array([0]), {3: canvas_edits.Shift(0.01, 1e-10)}, rounded=True
    )
    after = before.with_table(table).followed(before).table
    assert values(after, 3)[0] == pytest.approx(values(before.table, 3)[0] + 0.01, abs=1e-9)
    assert values(after, 0)[0] == pytest.approx(-2.5, abs=0.1)


@pytest.mark.parametrize("text", ["x + y", "x * x", "round(x)", "lag(x)", "5"])
def test_other_formulas_cannot_be_solved(text):
    assert canvas_edits.source_of(document_with({"x": [1], "y": [1]}, u=text).table, 2) is None
