"""argparse has words of its own, which it would look for in the catalogue of whatever program is running."""

import argparse

from ..base.messages import catalogue, later

# They must be spelled as in argparse, where some differ between releases of Python.
# "usage: " is not among them, as argparse cuts it off again by its English length.
_WORDS = (
    later("options"),
    later("positional arguments"),
    later("show this help message and exit"),
    later("show program's version number and exit"),
    later("the following arguments are required: %s"),
    later("unrecognized arguments: %s"),
    later("argument %(argument_name)s: %(message)s"),
    later("invalid choice: %(value)r (choose from %(choices)s)"),
    later("invalid %(type)s value: %(value)r"),
    later("ignored explicit argument %r"),
    later("expected one argument"),
    later("expected %s argument", "expected %s arguments"),
)


def translate_argparse() -> None:
    """Call this only when the process is ours alone."""
    vars(argparse).update(_=catalogue().gettext, ngettext=catalogue().ngettext)
