"""`talkboard logout`."""

import argparse
import os

from talkboard.access.keys import Keys
from talkboard.local import lock_or_ask
from talkboard.settings import Settings


def main(argv: list[str]) -> int:
    """Revoke every browser's key, whether or not the bridge runs."""
    argparse.ArgumentParser("talkboard logout", description="Lock every browser out.").parse_args(argv)
    settings = Settings.read(os.environ)
    with lock_or_ask(settings, "/logout") as answer:
        if answer is None:
            Keys(settings).revoke()
    print("Every browser is locked out. Run talkboard for a new link.")
    return 0
