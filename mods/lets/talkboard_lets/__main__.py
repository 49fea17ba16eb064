"""`python -m talkboard_lets` is `talkboard lets`."""

import sys

from .cli import main

sys.exit(main(sys.argv[1:]))
