"""What `/talkboard` runs: opens a folder's board, with a bridge that outlives the chat if none runs."""

import os
import re
import subprocess
import sys
import tempfile
import time

from talkboard.mod import store
from talkboard.settings import Settings

START_SECONDS = 45


def main(folder: str) -> int:
    """Print the board's address, or why there is none."""
    settings = Settings.read(os.environ)
    # The port of the last run, because a browser's key belongs to one origin.
    port = store.load(settings, "address.json", store.Address).port or settings.port
    with tempfile.TemporaryFile("a+b") as output:
        talkboard = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "talkboard", "--port", str(port), folder],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        deadline = time.monotonic() + START_SECONDS
        while True:
            over = talkboard.poll() is not None or time.monotonic() > deadline
            output.seek(0)
            said = output.read().decode(errors="replace")
            if url := re.search(r"(http://\S+#\S+)\s", said):
                print(f"The board is at {url[1]}")
                return 0
            if over:
                print(said.strip() or "talkboard did not start.", file=sys.stderr)
                return 1
            time.sleep(0.05)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
