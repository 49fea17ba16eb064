"""The one error that users get to read."""

import errno


class Failure(Exception):
    """Something could not be done. The text says why, in words meant for the user."""


def cause_of(error: OSError) -> str:
    """An operating system's error as the end of a sentence."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    return (error.strerror or str(error)).lower()
