"""The windows of the lets engines. The server never loads lets, so it asks through `talkboard lets`."""

import asyncio
import re
import subprocess
import sys

from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.settings import Settings
from talkboard_wire.lets import ResumeWindow, ShowWindow

SECONDS = 40
_WINDOW_URL = re.compile(r"http://127\.0\.0\.1:\d+/\S+")


def install(context: Context) -> None:
    """Register this feature's calls."""
    settings = context.settings
    context.call(ShowWindow, lambda call: _url(settings, "show", call.engine, call.window))
    context.call(ResumeWindow, lambda call: _url(settings, "resume", call.engine, call.unique, call.session))


async def _url(settings: Settings, action: str, engine: int, *names: str) -> str:
    try:
        ran = await asyncio.to_thread(
            subprocess.run,
            [sys.executable, "-P", "-m", "talkboard", "lets", action, "--", str(engine), *names],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=settings.runtime,
            env={**settings.environ, "LETS_HOME": str(settings.lets)},
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"The chat's lets engine did not answer within {SECONDS} seconds.") from None
    except ValueError as error:
        raise Failure(f"The window could not be opened: {error}.") from None
    url = ran.stdout.decode(errors="replace").strip()
    if ran.returncode or not _WINDOW_URL.fullmatch(url):
        cause = ran.stderr.decode(errors="replace").strip().removeprefix("talkboard lets: ")[-500:]
        raise Failure(f"The window could not be opened: {cause or 'lets gave no address'}.")
    return url
