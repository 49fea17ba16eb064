"""Running the `claude` command."""

import asyncio
import os
import signal
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from talkboard.chats import Chats
from talkboard.failure import Failure, cause_of
from talkboard.settings import Settings

LINE_BYTES = 16 * 1024 * 1024

# Set when talkboard itself is started from a chat. They would make a run pass for a part of that chat.
OF_THE_PARENT_CHAT = (
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_MESSAGING_SOCKET",
    "CLAUDE_CODE_MESSAGING_TOKEN",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_JOB_DIR",
    "CLAUDE_PID",
    "CLAUDE_PROJECT_DIR",
)


@dataclass(frozen=True)
class Ran:
    """How a run ended."""

    status: int
    stdout: bytes
    stderr: bytes

    @property
    def text(self) -> str:
        """Its standard output."""
        return self.stdout.decode(errors="replace")

    @property
    def complaint(self) -> str:
        """What it said about failing."""
        said = (self.stderr.strip() or self.stdout.strip()).decode(errors="replace")
        return said[-2000:] or f"claude ended with status {self.status}."


def send_signal(process: asyncio.subprocess.Process, number: int) -> None:
    """Signal a child. Its own `kill` would first reap one that has just ended, and so lose its status."""
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.kill(process.pid, number)


class Claude:
    """Starts the CLI. A run that has `-p` among its options never shows up as a chat."""

    def __init__(self, settings: Settings, chats: Chats) -> None:
        self._settings = settings
        self._chats = chats
        self._waits: set[asyncio.Task[None]] = set()

    def environment(self, config: Path | None = None) -> dict[str, str]:
        """The environment of a run in one config folder, by default the first."""
        settings = self._settings
        environ = {name: value for name, value in settings.environ.items() if name not in OF_THE_PARENT_CHAT}
        config = config or settings.configs[0]
        # Naming the default folder is not the same as naming none: it moves `.claude.json` and the login.
        alone = len(settings.configs) == 1
        if config != settings.home / ".claude" or (alone and environ.get("CLAUDE_CONFIG_DIR")):
            environ["CLAUDE_CONFIG_DIR"] = str(config)
        else:
            environ.pop("CLAUDE_CONFIG_DIR", None)
        return environ

    async def start(
        self,
        args: Sequence[str],
        *,
        cwd: Path | str | None = None,
        env: Mapping[str, str] | None = None,
        config: Path | None = None,
    ) -> asyncio.subprocess.Process:
        """Start `claude` with three pipes. `env` adds to the environment. The caller must end it."""
        command = self._settings.claude()
        pipe = asyncio.subprocess.PIPE
        try:
            process = await asyncio.create_subprocess_exec(
                command,
                *args,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=cwd or self._settings.runtime,
                env={**self.environment(config), **(env or {})},
                limit=LINE_BYTES,
                start_new_session=True,  # Ctrl+C on the bridge must not reach the agents that it started
            )
        except OSError as error:
            raise Failure(f"Could not run claude: {error.filename or command}: {cause_of(error)}.") from error
        except ValueError as error:
            raise Failure(f"Could not run claude: {error}.") from error
        options = args[: args.index("--")] if "--" in args else args
        if "-p" in options or "--print" in options:
            self._chats.run_started(process.pid)
            wait = asyncio.create_task(self._note_end(process))
            self._waits.add(wait)
            wait.add_done_callback(self._waits.discard)
        return process

    async def run(
        self,
        args: Sequence[str],
        *,
        stdin: str = "",
        cwd: Path | str | None = None,
        env: Mapping[str, str] | None = None,
        config: Path | None = None,
        timeout: float = 60,
    ) -> Ran:
        """Run `claude` to its end, whatever its status. It is killed on a timeout and when cancelled."""
        process = await self.start(args, cwd=cwd, env=env, config=config)
        if process.stdin and not stdin:
            process.stdin.close()  # early releases of Python 3.11 leave it open when there is no input
        try:
            async with asyncio.timeout(timeout):
                stdout, stderr = await process.communicate(stdin.encode(errors="replace") or None)
        except TimeoutError:
            raise Failure(f"claude did not finish within {timeout:g} seconds.") from None
        finally:
            send_signal(process, signal.SIGKILL)
        return Ran(await process.wait(), stdout, stderr)

    async def _note_end(self, process: asyncio.subprocess.Process) -> None:
        await process.wait()
        self._chats.run_ended(process.pid)
