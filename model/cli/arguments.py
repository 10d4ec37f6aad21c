"""This is the command line's grammar. Only a command loads the lists that it offers, and numpy with them."""

import argparse
from dataclasses import fields
from functools import cache, partial
from pathlib import Path
from typing import NoReturn

from ..base.errors import InputError
from ..base.messages import tr
from ..base.version import __version__
from .numbers import share, whole_number

COMMANDS = ("fit", "predict", "export")
_DELIMITER_NAMES = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "bar": "|",
    "space": " ",
    "whitespace": " ",
}
_DECIMAL_NAMES = {"point": ".", "dot": ".", "comma": ","}
_TERMS = tr(
    "A TERM is a column's name or its position from 1, "
    "or log(c), log10(c), sqrt(c), 1/c, c^2, a:b, month(c), weekday(c) or hour(c)."
)


USUAL_LAG = -1
"""This stands for --newey-west without a number."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(
            2, tr("{command}: {problem}; see {command} --help.", command=self.prog, problem=message) + "\n"
        )


class _ScriptParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _add_data(parser: argparse.ArgumentParser) -> None:
    formulas = tr("A formula names columns bare or in brackets, as in [t10 (s)]/10. These options repeat.")
    add = partial(parser.add_argument_group(tr("data"), formulas).add_argument, action="append")
    add("--missing", metavar="CODE", help=tr("treat this, such as -999, as a gap"))
    add("--type", metavar="COLUMN=number|date|text", help=tr("change a column's type"))
    add("--recode", metavar=("COLUMN", "OLD", "NEW"), nargs=3, help=tr("replace a value, or rename a level"))
    add("--stack", metavar="COLUMN", help=tr("turn these columns into series and value"))
    add("--column", metavar="NAME=FORMULA", help=tr("compute a column"))
    add("--where", metavar="CONDITION", help=tr("use only the rows where this holds"))
    add("--filter", metavar="COLUMN=A,B|LOW..HIGH", help=tr("use only these levels, or this range"))


def _add_model(parser: argparse.ArgumentParser) -> None:
    from ..design.named_curves import NAMED_CURVES
    from ..design.selection import CRITERIA, SEARCHES
    from ..design.terms import DAYS_PER
    from ..methods.catalogue import METHODS
    from ..uncertainty.bootstrap import FEWEST_RESAMPLES
    from ..uncertainty.catalogue import ROBUST_KINDS

    add = parser.add_argument_group(tr("model"), _TERMS).add_argument
    add("--y", metavar="TERM", help=tr("the response"))
    add("--x", metavar="TERM", action="append", help=tr("a predictor; repeat it for more, or give . for all"))
    add("--degree", metavar="N", type=whole_number(1), help=tr("add powers of each numeric predictor"))
    add("--no-intercept", action="store_true", help=tr("force the line through the origin"))
    add("--weights", metavar="COLUMN", help=tr("inverse variances: a column, 1/c or 1/c^2"))
    add(
        "--category",
        metavar="COLUMN[=LEVEL]",
        action="append",
        help=tr("treat as levels, with this reference"),
    )
    add("--by", metavar="COLUMN", help=tr("fit each level of this column on its own"))
    add("--per", type=str.lower, choices=DAYS_PER, help=tr("the unit of the slope on a date"))
    add("--method", type=str.lower, choices=METHODS, help=tr("how to fit (default least-squares)"))
    settings = {known.name: known.metadata for method in METHODS.values() for known in fields(method)}
    for name in (name for name, about in settings.items() if about):
        keys = ", ".join(key for key, method in METHODS.items() if name in method.settings)
        add(f"--{name}", metavar="VALUE", type=float, help=f"{keys}: {settings[name]['description']}")
    curves = tr("one of {names}, or a formula with parameters", names=", ".join(NAMED_CURVES))
    add("--curve", metavar="NAME|FORMULA", help=curves)
    add("--start", metavar="NAME=VALUE", action="append", help=tr("where to start a curve's parameter"))
    add("--fix", metavar="NAME=VALUE", action="append", help=tr("hold a curve's parameter at this value"))
    add("--sd", metavar="COLUMN", help=tr("the known uncertainties of the response"))
    add("--x-sd", metavar="COLUMN", help=tr("those of the predictor too, for York's line"))
    add("--scale-errors", action="store_true", help=tr("scale the errors from --sd by sqrt(chi-squared/df)"))
    add(
        "--derive",
        metavar="NAME=FORMULA",
        action="append",
        help=tr("a value that follows from the estimates"),
    )
    add("--select", type=str.lower, choices=SEARCHES, help=tr("choose among the predictors"))
    add("--criterion", type=str.lower, choices=CRITERIA, help=tr("what --select goes by (default bic)"))
    add(
        "--keep", metavar="NAME=TERM+TERM", action="append", help=tr("set a model with these terms beside it")
    )
    add("--cluster", metavar="COLUMN", help=tr("errors for rows that come in clusters"))
    add(
        "--newey-west",
        metavar="LAG",
        type=whole_number(0),
        nargs="?",
        const=USUAL_LAG,
        help=tr("errors for a series"),
    )
    add(
        "--bootstrap",
        metavar="N",
        type=whole_number(FEWEST_RESAMPLES),
        help=tr("errors from this many resamples"),
    )
    add("--robust", type=str.upper, choices=ROBUST_KINDS, help=tr("robust standard errors"))
    add("--level", type=share, help=tr("confidence level (default 0.95)"))
    add(
        "--hold-out",
        metavar="SHARE",
        type=share,
        help=tr("keep a random share of the rows out, and score on it"),
    )
    add("--hold-out-last", metavar="SHARE", type=share, help=tr("the same with the last rows"))
    add("--folds", metavar="K", type=whole_number(2), help=tr("folds of the cross-validation (default 10)"))
    add(
        "--seed",
        metavar="N",
        type=whole_number(0),
        help=tr("for held-out rows, folds and resamples (default 1)"),
    )
    add("--test", metavar="FILE", type=Path, help=tr("score the fit on this file"))
    add(
        "--unknown",
        metavar="READINGS",
        action="append",
        help=tr("read x off the fit for these readings of y"),
    )
    add("--limit-sd", choices=("residual", "intercept", "blanks"), help=tr("the SD of the detection limit"))


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(tr("reading"), tr("These only overrule what was found.")).add_argument
    add("--encoding", help=tr("such as utf-8, cp1252 or gbk"))
    add("--delimiter", type=lambda t: _DELIMITER_NAMES.get(t, t), help=tr("a character, or tab or space"))
    add("--decimal", type=lambda t: _DECIMAL_NAMES.get(t, t), choices=(".", ","), metavar="point|comma")
    add("--date-order", choices=("dmy", "mdy", "ymd"))
    add("--header-row", metavar="N", type=whole_number(0), help=tr("the line with the names; 0 for none"))
    add("--first-row", metavar="N", type=whole_number(1), help=tr("the first line of data"))
    add("--last-row", metavar="N", type=whole_number(1), help=tr("the last line of data"))
    add("--sheet", help=tr("a name, or a position from 1"))
    add("--transpose", action="store_true", help=tr("turn a table that has a variable in each row"))
    add(
        "--mixed-units",
        choices=("commonest", "ignore"),
        help=tr("use only the commonest unit, or ignore units"),
    )
    add("--times", choices=("running", "daily"), help=tr("whether times of day count on past midnight"))


def _command_parser(name: str, kind: type[argparse.ArgumentParser] = _Parser) -> argparse.ArgumentParser:
    parser = kind(prog=f"slopewise {name}", allow_abbrev=False)
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help=tr("a table or a .slopewise project"))
    if name == "fit":
        add("--format", choices=("text", "csv", "json"), default="text")
        add("--details", action="store_true", help=tr("add ANOVA, VIF, diagnostics and cross-validation"))
    elif name == "predict":
        add("new", metavar="NEW", type=Path, nargs="?", help=tr("a table with the predictors' columns"))
    else:
        from ..files.writing.exports import EXPORTS
        from .figure_options import add_figure_options

        what = tr("one of {exports}; the ending of --output picks the format", exports=", ".join(EXPORTS))
        add("what", metavar="WHAT", help=what)
        add_figure_options(parser)
    if name != "fit":
        add(
            "--next",
            metavar="N",
            type=whole_number(1),
            help=tr("forecast this many periods past the last date"),
        )
    add("--data", metavar="FILE", type=Path, help=tr("run the project's analysis on this table"))
    add("--output", metavar="FILE", type=Path, required=name == "export", help=tr("where to write"))
    _add_data(parser)
    _add_model(parser)
    _add_reading(parser)
    parser.set_defaults(command=name, next=None)
    return parser


@cache
def script_parser() -> argparse.ArgumentParser:
    """This is the grammar of `fit`, but it raises `InputError` where the command would exit."""
    return _command_parser("fit", _ScriptParser)


def parse(arguments: list[str]) -> argparse.Namespace:
    if arguments and arguments[0] in COMMANDS:
        parser = _command_parser(arguments[0])
        found = parser.parse_intermixed_args(arguments[1:])
        if found.command == "predict" and (found.new is None) == (found.next is None):
            parser.error(tr("give either a table NEW or --next"))
        return found
    parser = _Parser(
        prog="slopewise",
        usage="slopewise [FILE]\n       slopewise {fit,predict,export} FILE ...",
        description=tr(
            "Linear regression in which the data can be touched. With no command, the window opens."
        ),
        epilog=tr("Each command has its own --help."),
    )
    parser.add_argument(
        "file", metavar="FILE", type=Path, nargs="?", help=tr("a table or a .slopewise project")
    )
    parser.add_argument("--version", action="version", version=f"Slopewise {__version__}")
    parser.set_defaults(command=None)
    return parser.parse_args(arguments)
