"""Runs Python, JavaScript and TypeScript under Deno, and enforces the limits from outside."""

import asyncio
import importlib.metadata
import os
import tempfile
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from ..bus.envelope import new_id
from ..data import MIB, Json, Refusal, clamp, now_ms
from ..home import make_folder, read_config, remove_folder
from . import sandbox
from .process import MAX_OUTPUT_BYTES, Limits, Process

MAX_CODE_BYTES = 2 * MIB
MAX_TIMEOUT_MS = 120_000
CONCURRENT = 2
_ALIASES = {"py": "python", "python3": "python", "js": "javascript", "node": "javascript", "ts": "typescript"}


class Job(Struct, rename="camel"):
    """A program to run. `run` is the caller's name for it, repeated on each line of output."""

    lang: str
    code: str
    stdin: str = ""
    timeout_ms: float | None = None
    run: Annotated[str, Meta(max_length=200)] | int | None = None


def language_of(name: str) -> str:
    """A language's one name."""
    return _ALIASES.get(name.lower(), name.lower())


class Runner:
    """At most `CONCURRENT` jobs, each in a folder of its own that is deleted afterwards."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._jobs: dict[Path, Process] = {}

    def info(self) -> Json:
        """What can be run here, and within what limits."""
        config = read_config(self.home).runner
        languages: Json = {}
        for language in sandbox.SOURCES:
            missing = sandbox.missing_for(language)
            version = None if missing else f"Deno {importlib.metadata.version('deno')}"
            languages[language] = {
                "ok": not missing,
                "version": version,
                "sandbox": sandbox.name_for(language),
            }
            languages[language] |= {"message": missing} if missing else {}
        limits = {
            "timeoutMs": config.timeout_ms,
            "maxTimeoutMs": MAX_TIMEOUT_MS,
            "outputBytes": MAX_OUTPUT_BYTES,
            "memoryBytes": config.memory_mb * MIB,
            "concurrent": CONCURRENT,
        }
        return {"enabled": config.enabled, "languages": languages, "limits": limits}

    def check_enabled(self) -> None:
        """Refuse if the person has switched the runner off."""
        if not read_config(self.home).runner.enabled:
            raise Refusal(
                "disabled", 403, message="The runner is switched off by runner.enabled in config.json."
            )

    def _admit(self, language: str, code: bytes) -> None:
        self.check_enabled()
        if not code.strip() or len(code) > MAX_CODE_BYTES:
            raise Refusal(
                "bad-request", message=f"code must be between 1 byte and {MAX_CODE_BYTES // MIB} MiB"
            )
        if missing := sandbox.missing_for(language):
            raise Refusal("unavailable", 409, message=missing)
        if len(self._jobs) >= CONCURRENT:
            raise Refusal("busy", 429, message=f"{CONCURRENT} programs are running already")

    async def run(self, job: Job) -> AsyncGenerator[Json, None]:
        """A `system` line, the output as it comes, then a line with `done`. Any refusal comes first."""
        language, code = language_of(job.lang), job.code.encode(errors="replace")
        self._admit(language, code)
        config = read_config(self.home).runner
        limits = Limits(
            clamp(job.timeout_ms or config.timeout_ms, 1000, MAX_TIMEOUT_MS) / 1000, config.memory_mb * MIB
        )
        label, isolation = {"run": job.run or new_id("run", now_ms())}, sandbox.name_for(language)
        folder = Path(
            tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=make_folder(self.home / "run" / "jobs"))
        ).resolve()
        process = self._jobs[folder] = Process(folder, limits)
        try:
            yield {**label, "stream": "system", "text": f"{language} in {isolation}\n"}
            launch = sandbox.prepare(folder, language, code, limits)
            async with aclosing(process.output(launch, job.stdin.encode(errors="replace"))) as output:
                async for stream, text in output:
                    yield {**label, "stream": stream, "text": text}
            ending = {**process.outcome(), "sandbox": isolation}
        except OSError as error:
            ending = {"exit": None, "error": "failed", "message": str(error)}
        finally:
            del self._jobs[folder]
            await asyncio.shield(asyncio.to_thread(remove_folder, folder))
        yield {**label, "done": True, **ending}

    def close(self) -> None:
        """Stop every job."""
        for folder, process in self._jobs.items():
            process.kill("exit")
            remove_folder(folder)
