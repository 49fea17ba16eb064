"""Runs of the CLI that can change nothing: no tools, hooks, plugins, attachments or transcript."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from talkboard.agents import checks
from talkboard.context import Context, Result, StepRun
from talkboard.failure import Failure
from talkboard_wire.agents import WriteHandoff

LOCK = (
    "--no-session-persistence",
    "--safe-mode",
    "--tools=",
    "--strict-mcp-config",
    "--permission-mode=dontAsk",
    "--disable-slash-commands",
    "--output-format=json",
)
NO_ATTACHMENTS = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}  # or `@file` in the input would send that file
HANDOFF_SECONDS = 600


class Answer(msgspec.Struct, frozen=True):
    """What a locked-down run printed."""

    result: str = ""
    is_error: bool = False
    total_cost_usd: float | None = None


async def run_locked(
    context: Context,
    args: Sequence[str],
    text: str,
    *,
    cwd: str | None = None,
    config: Path | None = None,
    timeout: float = 120,
) -> Answer:
    """Ask a model about `text`, with further options in `args`. Fails unless it gives an answer."""
    ran = await context.claude.run(
        ["-p", *args, *LOCK], stdin=text, cwd=cwd, env=NO_ATTACHMENTS, config=config, timeout=timeout
    )
    try:
        answer = msgspec.json.decode(ran.stdout, type=Answer)
    except msgspec.DecodeError:
        raise Failure(ran.complaint) from None
    if answer.is_error or not answer.result.strip():
        raise Failure(answer.result or "The model gave no answer.")
    return answer


async def write_handoff(context: Context, verb: WriteHandoff, step: StepRun) -> Result:
    """Ask a fork of the chat for a handoff."""
    session = checks.session_id(verb.session)
    answer = await run_locked(
        context,
        ["--resume", session, "--fork-session"],
        _instructions().replace(
            "$ARGUMENTS", checks.within_limit(verb.focus.strip()) or "nothing in particular."
        ),
        cwd=checks.existing_folder(context, verb.folder),
        config=checks.config_of(context, session),
        timeout=HANDOFF_SECONDS,
    )
    return {"text": answer.result.strip()}


def _instructions() -> str:
    """The handoff skill without its front matter, from the wheel or else from a checkout."""
    package = Path(__file__).resolve().parents[1]
    plugin = package / "plugins/handoff"
    if not plugin.is_dir():
        plugin = package.parents[1] / "mods/handoff"
    return (plugin / "skills/handoff/SKILL.md").read_text(encoding="utf-8").split("---\n", 2)[2].strip()
