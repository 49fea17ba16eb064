"""`talkboard logout`."""

import argparse
import os

from talkboard.access.keys import Keys
from talkboard.launch import sole_use
from talkboard.local import ask
from talkboard.settings import Settings


def main(argv: list[str]) -> int:
    """Revoke every browser's key, whether or not the bridge runs."""
    argparse.ArgumentParser("talkboard logout", description="Lock every browser out.").parse_args(argv)
    settings = Settings.read(os.environ)
    with sole_use(settings) as alone:
        if alone:
            Keys(settings).revoke()
        else:
            ask(settings, "/logout")
    print("Every browser is locked out. Run talkboard for a new link.")
    return 0
