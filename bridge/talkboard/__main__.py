"""`python -m talkboard`."""

import sys

from talkboard.cli import main

sys.exit(main())
