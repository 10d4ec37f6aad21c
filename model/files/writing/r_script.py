"""An R script that repeats the fit. It carries the rows that were used, so it runs anywhere."""

import re
from collections import Counter
from typing import BinaryIO

import polars as pl

from ...data.column import Kind
from ...errors import Progress
from ...formatting import exact
from ...regression.equation import needed_digits
from ...regression.fit import Fit
from ...regression.spec import LOG, Term, Variable
from ...reports.summary import account
from .expression import identifiers

_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_[a-z]+_"
)


def _string(text: str) -> str:
    safe = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c) or 0xFFFD:08x}}}" for c in text)
    return f'"{"".join(safe)}"'


def write_r_script(file: BinaryIO, fit: Fit, progress: Progress) -> None:
    formula, table = fit.formula, fit.table
    ids = [*dict.fromkeys(variable.column for variable in formula.variables)]
    words = identifiers(
        [table[i].name for i in ids], lambda word: bool(_RESERVED.fullmatch(word)), "A-Za-z0-9_"
    )
    names = dict(zip(ids, words, strict=True))

    def expression(variable: Variable) -> str:
        name = names[variable.column]
        return {1: name, LOG: f"log({name})", 0.5: f"sqrt({name})"}.get(
            variable.power, f"({name}^{exact(variable.power)})"
        )

    def term_text(term: Term) -> str:
        powers = [expression(v) + (f"^{n}" if n > 1 else "") for v, n in Counter(term).items()]
        return ":".join(f"I({power})" if "^" in power else power for power in powers)

    file.write(
        f'# Repeats a fit made in Slopewise.\n# {_string(account(fit))}\nd <- read.csv(text = "\n'.encode()
    )
    file.write(f"{','.join(words)}\n".encode())
    for index, block in enumerate(fit.blocks()):
        progress(index / len(table.blocks))
        rows = block.used()
        file.write(
            pl.DataFrame({names[i]: rows.columns[i] for i in ids}).write_csv(include_header=False).encode()
        )
    lines = ['")']
    for i in ids:
        if i in fit.basis.levels:
            keys = fit.basis.levels[i]
            labels = ", ".join(_string(table[i].name_of(key)) for key in keys)
            lines.append(
                f"d${names[i]} <- factor(d${names[i]}, c({', '.join(map(exact, keys))}), c({labels}))"
            )
        elif table[i].kind is Kind.DATE:
            lines.append(f"# {names[i]} counts days since 1970-01-01.")
    model = " + ".join(map(term_text, formula.terms)) + ("" if formula.intercept else " - 1")
    weights = f", weights = {expression(formula.weights)}" if formula.weights else ""
    if needed_digits(fit) > 8:
        lines.append("# The terms nearly cancel, so R may lose digits that Slopewise keeps.")
        weights += ", tol = 1e-14"
    lines += [
        "",
        f"fit <- lm({term_text((formula.response,))} ~ {model}, data = d{weights})",
        "print(summary(fit))",
    ]
    if fit.spec.robust:
        covariance = f'sandwich::vcovHC(fit, type = "{fit.spec.robust}")'
        lines.append(f"print(lmtest::coeftest(fit, vcov. = {covariance}))")
        lines.append(f"print(lmtest::coefci(fit, level = {exact(fit.spec.level)}, vcov. = {covariance}))")
    else:
        lines.append(f"print(confint(fit, level = {exact(fit.spec.level)}))")
    file.write("\n".join([*lines, ""]).encode())
