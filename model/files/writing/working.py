"""This writes the calculation with the data's numbers, in the subset of HTML that Qt typesets."""

import re
from html import escape, unescape

import numpy as np

from ...analyses.line_sums import LineSums, normal_equations
from ...base.errors import InputError
from ...base.formatting import short
from ...base.messages import tr
from ...design.rows import Rows
from ...methods.least_squares.fit import LeastSquaresFit
from ...reports.metrics import r_squared_name
from ...reports.sheet import Entry, Sheet, for_reading
from ...uncertainty.inference import Inference
from .sheets import html_table

_DIGITS = 6
_MOST_ROWS = 20
_MOST_TERMS = 12


def _number(value: float) -> str:
    return short(value, _DIGITS).replace("-", "−")


def _operand(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)


def _formula(*parts: str | tuple[str, str]) -> str:
    """Typeset one line of mathematics, in which a pair is a fraction."""
    upper = (
        f'<td class="over" align="center">{part[0]}</td>'
        if isinstance(part, tuple)
        else f'<td rowspan="2" valign="middle">{part}</td>'
        for part in parts
    )
    if not (lower := [f'<td align="center">{part[1]}</td>' for part in parts if isinstance(part, tuple)]):
        return f'<p class="math">{" ".join(map(str, parts))}</p>'
    flat = " ".join(f"{_grouped(p[0])} / {_grouped(p[1])}" if isinstance(p, tuple) else p for p in parts)
    return f'<table class="math"><tr>{"".join(upper)}</tr><tr>{"".join(lower)}</tr></table><!--{flat}-->'


def _grouped(text: str) -> str:
    return f"[{text}]" if " " in text else text


def in_one_line(html: str) -> str:
    """Write each fraction as a / b, which survives pasting. Its comment holds that form."""
    return re.sub(r'<table class="math">.*?</table><!--(.*?)-->', r"<p>\1</p>", html)


def as_text(html: str) -> str:
    text = in_one_line(html).replace("\n", "").replace("<sup>T</sup>", "ᵀ").replace("<sup>−1</sup>", "⁻¹")
    text = re.sub(r"</(p|h3|tr)>|<h3>", "\n", re.sub(r"</t[dh]>(?!</tr>)", "\t", text))
    return unescape(re.sub(r"<[^>]*>", "", text)).strip() + "\n"


def _table(headers: list[str], rows: list[list[Entry]]) -> str:
    text = html_table(Sheet("", headers, rows), lambda entry: for_reading(entry, _DIGITS))
    return text.replace("<table>", '<table class="figures" cellspacing="0" cellpadding="3">')


def working(inference: Inference) -> str:
    fit = inference.fit
    if not isinstance(fit, LeastSquaresFit):
        raise InputError(tr("The working is that of least squares; choose that method to see it."))
    w = "w" if fit.formula.weights else ""
    steps = _line(fit, w) if fit.formula.is_straight_line else _matrices(fit, w)
    steps.append((tr("How well it fits"), _metrics(fit, inference.mae, w)))
    return "".join(f"<h3>{number}. {title}</h3>{body}" for number, (title, body) in enumerate(steps, 1))


def _paragraph(*sentences: str) -> str:
    return f"<p>{escape(' '.join(sentences), quote=False)}</p>"


def _why(w: str) -> str:
    reason = tr(
        "If the errors are independent and Gaussian, the likelihood of the data falls as L grows, "
        "so the smallest L gives the most likely line."
    )
    if not w:
        return _paragraph(reason)
    return _paragraph(reason, tr("Each row counts by its weight w, the inverse of its variance."))


def _line(fit: LeastSquaresFit, w: str) -> list[tuple[str, str]]:
    sums, has_b = LineSums.of(fit), fit.formula.intercept
    error = "y − a·x − b" if has_b else "y − a·x"
    dx, dy = ("(x − x̄)", "(y − ȳ)") if has_b else ("x", "y")
    count = "Σw" if w else "n"
    x, y = fit.names[-1], fit.response_name
    names = "" if (x, y) == ("x", "y") else _paragraph(tr("Here x is {x} and y is {y}.", x=x, y=y))
    flat = _formula(("∂L", "∂a"), f"= −2 Σ {w}x({error}) = 0")
    solved = _formula(
        "a =",
        (f"Σ {w}{dx}{dy}", f"Σ {w}{dx}²"),
        "=",
        (_number(sums.sxy), _number(sums.sxx)),
        f"= <b>{_number(sums.slope)}</b>",
    )
    means = _paragraph(tr("The line goes through the origin, so there is no b and nothing is centred."))
    if has_b:
        flat += _formula(("∂L", "∂b"), f"= −2 Σ {w}({error}) = 0")
        means = _formula(
            "x̄ =",
            (f"Σ {w}x", count),
            f"= {_number(sums.x_mean)}, &nbsp; &nbsp; ȳ =",
            (f"Σ {w}y", count),
            f"= {_number(sums.y_mean)}",
        )
        numbers = f"{_number(sums.y_mean)} − {_operand(sums.slope)} · {_operand(sums.x_mean)}"
        solved += _formula(f"b = ȳ − a·x̄ = {numbers} = <b>{_number(sums.intercept)}</b>")
    scaled = "√w·" if w else ""
    sentence = tr("Let {u} be the vector of all {dx}, and {v} that of all {dy}.")
    dots = _paragraph(sentence).format(u="<b>u</b>", v="<b>v</b>", dx=scaled + dx, dy=scaled + dy)
    dots += _formula(
        "a =",
        ("<b>u</b> · <b>v</b>", "<b>u</b> · <b>u</b>"),
        "=",
        (_number(sums.sxy), _number(sums.sxx)),
        f"= {_number(sums.slope)}",
    )
    return [
        (tr("The loss"), names + _formula(f"L = Σ {w}({error})²") + _why(w)),
        (tr("At its minimum the loss is flat"), flat),
        (tr("The sums"), means + _hand_table(fit, sums, w, dx, dy)),
        (tr("The line"), solved),
        (tr("The same as two dot products"), dots),
    ]


def _hand_table(fit: LeastSquaresFit, sums: LineSums, w: str, dx: str, dy: str) -> str:
    table, formula = fit.table, fit.formula
    first = table.order.slots_at(np.arange(min(table.order.count, 50 * _MOST_ROWS)))
    rows = Rows.at(table, formula, first).used()
    x, y = rows[formula.predictors[0]], rows[formula.response]
    weights = rows[formula.weights] if formula.weights else np.ones(len(rows))
    with np.errstate(all="ignore"):
        u, v = (
            np.where(np.isclose(a, mean, 1e-14, 0), 0, a - mean)
            for a, mean in ((x, sums.x_mean), (y, sums.y_mean))
        )
        columns = {"x": x, "y": y} | ({"w": weights} if w else {}) | {dx.strip("()"): u, dy.strip("()"): v}
        columns |= {f"{w}{dx}{dy}": weights * u * v, f"{w}{dx}²": weights * u * u}
    numbers = table.order.rows_of(rows.slots) + 1
    body: list[list[Entry]] = [
        [*row] for row in zip(*(c[:_MOST_ROWS].tolist() for c in (numbers, *columns.values())), strict=True)
    ]
    blanks: list[Entry] = [""] * (len(columns) - 2)
    if fit.n > len(body):
        body.append([tr("{count:,} more", count=fit.n - len(body)), *blanks, "…", "…"])
    return _table([tr("Row"), *columns], [*body, ["Σ", *blanks, sums.sxy, sums.sxx]])


def _matrices(fit: LeastSquaresFit, w: str) -> list[tuple[str, str]]:
    xt = "X<sup>T</sup>" + w.upper()
    loss = _paragraph(tr("X has a column for each term, and y is {y}.", y=fit.response_name))
    loss += _formula(f"L = (y − Xθ)<sup>T</sup>{w.upper()}(y − Xθ)") + _why(w)
    flat = _formula(("∂L", "∂θ"), f"= −2 {xt}(y − Xθ) = 0, &nbsp; ⇒ &nbsp; {xt}X θ = {xt}y")
    numbers = _paragraph(
        tr("With more than {most} coefficients, the matrices are too large to show.", most=_MOST_TERMS)
    )
    if fit.rank <= _MOST_TERMS:
        names, products, moments, estimates = normal_equations(fit)
        numbers = _formula(f"{xt}X =") + _table(
            ["", *names], [[n, *r] for n, r in zip(names, products.tolist(), strict=True)]
        )
        numbers += _formula(f"θ = ({xt}X)<sup>−1</sup> {xt}y")
        rows: list[list[Entry]] = [
            [*row] for row in zip(names, moments.tolist(), estimates.tolist(), strict=True)
        ]
        numbers += _table(["", f"Xᵀ{w.upper()}y", "θ"], rows)
    return [
        (tr("The loss"), loss),
        (tr("At its minimum the loss is flat"), flat),
        (tr("The normal equations"), numbers + _paragraph(fit.equation())),
    ]


def _metrics(fit: LeastSquaresFit, mae: float, w: str) -> str:
    count, total = "Σw" if w else "n", fit.weight * fit.basis.weight_scale.unit
    sse, sst = fit.sum_of_squares(fit.sse), fit.sum_of_squares(fit.sse + fit.explained)
    about = "(y − ȳ)" if fit.formula.intercept else "y"
    return (
        _paragraph(tr("Each residual e is y minus the fitted value."))
        + _formula("MSE =", (f"Σ {w}e²", count), "=", (_number(sse), _number(total)), f"= {_number(fit.mse)}")
        + _formula(f"RMSE = √MSE = {_number(fit.rmse)}")
        + _formula(
            "MAE =",
            (f"Σ {w}|e|", count),
            "=",
            (_number(mae * total), _number(total)),
            f"= {_number(mae)}",
        )
        + _formula(
            f"{r_squared_name(fit)} = 1 −",
            (f"Σ {w}e²", f"Σ {w}{about}²"),
            "= 1 −",
            (_number(sse), _number(sst)),
            f"= {_number(fit.r_squared)}",
        )
    )
