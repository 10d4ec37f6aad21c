"""These read the command line's choice of standard errors."""

from argparse import Namespace

from ..base import limits
from ..base.errors import InputError
from ..base.messages import tr
from ..data.table import Table
from ..design.parsing import parse_column
from ..uncertainty.bootstrap import Bootstrap
from ..uncertainty.cluster import Cluster
from ..uncertainty.kind import Uncertainty
from ..uncertainty.newey_west import NeweyWest
from ..uncertainty.robust import Robust
from .arguments import USUAL_LAG


def names_errors(arguments: Namespace) -> int:
    """Count the kinds that were asked for. A bootstrap of clusters is one."""
    kinds = (arguments.robust, arguments.newey_west, arguments.bootstrap or arguments.cluster)
    return sum(kind is not None for kind in kinds)


def chosen_errors(table: Table, arguments: Namespace) -> Uncertainty | None:
    if names_errors(arguments) > 1:
        raise InputError(tr("Choose one kind of errors; only --bootstrap and --cluster go together."))
    clusters = None if arguments.cluster is None else parse_column(table, arguments.cluster).id
    if arguments.bootstrap:
        limits.RESAMPLES.check(arguments.bootstrap)
        return Bootstrap(arguments.bootstrap, clusters)
    if arguments.newey_west is not None:
        limits.LAG.check(arguments.newey_west)
        return NeweyWest(None if arguments.newey_west == USUAL_LAG else arguments.newey_west)
    if clusters is not None:
        return Cluster(clusters)
    return Robust(arguments.robust) if arguments.robust else None
