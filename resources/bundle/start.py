"""The self-contained program starts here. So do its child processes, which have no other Python."""

import sys
from multiprocessing import freeze_support

from main import main

freeze_support()
sys.exit(main())
