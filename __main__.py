"""This serves `python -m slopewise`, for an installed Slopewise whose command is not on the PATH."""

import sys

from slopewise.main import main

sys.exit(main())
