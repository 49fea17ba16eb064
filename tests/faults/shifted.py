"""Runs `talkboard` with a clock that is ahead by as many milliseconds as the file CLOCK_SHIFT has bytes."""

import os
import sys
import time

if __name__ == "__main__":
    shift, real = os.open(os.environ.pop("CLOCK_SHIFT"), os.O_RDONLY), time.time_ns
    time.time_ns = lambda: real() + os.fstat(shift).st_size * 1_000_000
    time.time = lambda: time.time_ns() / 1e9

    from talkboard.cli import main

    sys.exit(main())
