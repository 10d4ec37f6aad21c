"""This writes a `Sheet` as a LaTeX table, which compiles whatever its names hold."""

import re
import unicodedata

from ...base.formatting import DASH, SUPERSCRIPTS
from ...reports.rounding import rounded
from ...reports.sheet import Sheet
from .sheets import DIGITS, padded_lines

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
}
_IN_MATHS = {
    **{letter: f"\\{name.title() if letter.isupper() else name}" for letter, name in _GREEK.items()},
    "ς": r"\varsigma", "µ": r"\mu", "\u2206": r"\Delta", "\u2126": r"\Omega", "✓": r"\surd", "√": r"\surd",
    "∞": r"\infty", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "×": r"\times", "±": r"\pm",
    "·": r"\cdot", "→": r"\to", "∂": r"\partial", "∑": r"\Sigma", "−": "-", "°": r"^\circ", "′": "'",
    "ȳ": r"\bar y", "ŷ": r"\hat y",
}  # fmt: skip
_SPELLINGS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{character: f"${name}$" for character, name in _IN_MATHS.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "℃": r"$^\circ$C",
    DASH: "---",
}
_SIZES = ((66, "normalsize"), (72, "small"), (78, "footnotesize"), (88, "scriptsize"))
"""So many characters fit the line of a plain article at each size."""
_CHINESE = "[\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e]"
_NUMBER = re.compile(r"(< |\()?(-?[0-9.,]+)(?:e(-?[0-9]+))?(\))?(\*{1,3})?")
_ALONE = r"""% Compile this by itself, or \input it with the package CJKutf8 (pdfLaTeX) or ctex (XeLaTeX).
\let\slopewisefinish\relax
\expandafter\ifx\csname @nodocument\endcsname\relax\else
\documentclass{article}\usepackage{iftex}
\ifPDFTeX\usepackage{CJKutf8}\else\usepackage{ctex}\fi
\def\slopewisefinish{\end{document}}\begin{document}
\fi
\providecommand\slopewisechinese[1]{\ifdefined\CJK\begin{CJK}{UTF8}{gbsn}#1\end{CJK}\else#1\fi}
"""


def _escaped(text: str) -> str:
    if number := _NUMBER.fullmatch(text):
        before, digits, power, after, stars = number.groups("")
        power, stars = power and f" \\times 10^{{{power}}}", stars and f"{{}}^{{{stars}}}"
        return f"${before}{digits.replace(',', '{,}')}{power}{after}{stars}$"
    pieces = re.split(f"({_CHINESE}+|[{SUPERSCRIPTS}⁺]+|[₀-₉₊₋]+)", text)
    return "".join(map(_piece, pieces))


def _piece(text: str) -> str:
    if re.match(_CHINESE, text):
        return f"\\slopewisechinese{{{text}}}"
    if re.match(f"[{SUPERSCRIPTS}⁺₀-₉₊₋]", text):
        level = unicodedata.normalize("NFKC", text).replace("−", "-")
        return f"${'_' if '₀' <= text[0] <= '₋' else '^'}{{{level}}}$"
    return "".join(_SPELLINGS.get(character, character) for character in text)


def latex(sheet: Sheet) -> str:
    for digits in (DIGITS, 4, 3):
        spelled = padded_lines(rounded(sheet, digits), lambda text: text.replace("e-", " × 10-"))
        if (width := len("  ".join(spelled[0]))) <= _SIZES[-2][0]:
            break
    size = next((name for most, name in _SIZES if width <= most), _SIZES[-1][1])
    lines = padded_lines(
        rounded(sheet, digits), _escaped, lambda tail: f"\\phantom{{{re.sub(r'[*]', '$^*$', tail)}}}"
    )
    header, *rows = (f"{' & '.join(row)} \\\\" for row in lines)
    alignment = "".join("r" if numeric else "l" for numeric in sheet.numeric)
    table = [
        f"\\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        header,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    table = [
        rf"{{\{size}\setlength{{\tabcolsep}}{{0.45em}}\renewcommand{{\arraystretch}}{{1.2}}\noindent",
        *table,
        "}",
    ]
    notes = [rf"\par\smallskip{{\footnotesize {_escaped(' '.join(sheet.notes))}\par}}"] if sheet.notes else []
    text = "\n".join([*table, *notes, ""])
    return f"{_ALONE}{text}\\slopewisefinish\n" if re.search(_CHINESE, text) else text
