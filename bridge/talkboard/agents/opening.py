"""Ending a chat's process, and opening chats in terminals and editors."""

import asyncio
import os
import shlex
import signal
from pathlib import Path
from urllib.parse import quote

from talkboard.agents import checks
from talkboard.agents.background import until_gone
from talkboard.agents.late import resolve
from talkboard.chats import Process
from talkboard.clock import now
from talkboard.context import Context, Result, StepRun
from talkboard.failure import Failure, cause_of
from talkboard.files.processes import is_alive
from talkboard.mod import plugin_folder
from talkboard.platforms import opening
from talkboard_wire.agents import (
    AwaitChat,
    EndChat,
    FindLaunchers,
    Launchers,
    OpenEditor,
    OpenTerminal,
    as_text,
)

END_SECONDS = 10
WINDOW_SECONDS = 1.5  # a link goes to the editor's front window, which the folder's must first become
LINK_CHARACTERS = 30_000  # a command line holds 32,767 on Windows
SIGNALS = {"interrupt": signal.SIGINT, "terminate": signal.SIGTERM}


async def end_chat(context: Context, verb: EndChat, step: StepRun) -> Result:
    """Signal a process only if the registry names it for this session, and it is still the same process."""
    processes = context.chats.processes.values()
    process = next((one for one in processes if (one.pid, one.session) == (verb.pid, verb.session)), None)
    if not process:
        if context.chats.live(verb.session):
            raise Failure("The chat has moved to another process, which was left running.")
        return {}
    checks.require_local(process)
    if not is_alive(process.pid, process):
        return {}
    try:
        os.kill(process.pid, SIGNALS[verb.signal])
    except ProcessLookupError:
        return {}
    except OSError as error:
        raise Failure(f"Could not end the chat: {cause_of(error)}.") from error
    if not await until_gone(process, END_SECONDS):
        raise Failure(f"The chat still runs after {END_SECONDS} seconds. End it where it is open.")
    await context.chats.until(lambda: process not in context.chats.processes.values(), END_SECONDS)
    return {}


async def open_terminal(context: Context, verb: OpenTerminal, step: StepRun) -> Result:
    """Open a terminal, with the mod loaded into a chat that it resumes."""
    folder = checks.existing_folder(context, verb.folder)
    config, args, extra = context.settings.configs[0], [], []
    if verb.attach:
        job = resolve(verb.attach, step)
        config, args = checks.job_entry(context, job).config, ["attach", job]
    elif verb.resume:
        session = _ended(context, verb.resume)
        config, args = checks.config_of(context, session), ["--resume", session]
        extra = [f"--plugin-dir={plugin_folder(context.settings)}"]
    environ = context.claude.environment(config)
    # A terminal that already runs gives its new windows its own environment, not ours.
    named = environ.get("CLAUDE_CONFIG_DIR")
    start = f"cd {shlex.quote(folder)} && " + (f"CLAUDE_CONFIG_DIR={shlex.quote(named)} " if named else "")
    await step.add({"command": start + shlex.join(["claude", *args])})
    opened = now()
    command = start + shlex.join([str(context.settings.claude()), *args, *extra])
    await asyncio.to_thread(opening.open_terminal, command, environ, context.settings.runtime)
    return {"opened": opened}


async def open_editor(context: Context, verb: OpenEditor, step: StepRun) -> Result:
    """Open a folder by the editor's command, and a chat by the link of Claude Code's extension."""
    folder = checks.existing_folder(context, verb.folder)
    kind = opening.EDITORS[verb.editor]
    query = ""
    if verb.resume:
        query = f"session={_ended(context, verb.resume)}"
    elif verb.prompt is not None:
        query = f"prompt={quote(as_text(verb.prompt), safe='', errors='replace')}"
    if len(query) > LINK_CHARACTERS:
        raise Failure("This prompt is too long for an editor's link. Start it as a background agent.")
    link = f"{kind.scheme}://anthropic.claude-code/open?{query}"
    by_hand = [[kind.command, folder], *([[kind.command, "--open-url", link]] if query else [])]
    await step.add({"command": " && ".join(map(shlex.join, by_hand))})
    environ = context.claude.environment()
    await asyncio.to_thread(opening.open_editor, verb.editor, folder, environ)
    if query:
        await asyncio.sleep(WINDOW_SECONDS)
    opened = now()
    if query:
        await asyncio.to_thread(opening.open_editor_link, verb.editor, link, environ)
    return {"opened": opened}


async def await_chat(context: Context, claimed: set[str], verb: AwaitChat, step: StepRun) -> Result:
    """Wait for a chat to register. `claimed` keeps two launches from taking the same new chat."""
    opened = step.result_of(verb.opened_by)["opened"]
    folder = Path(checks.existing_folder(context, verb.folder))

    def is_new(process: Process) -> bool:
        return (
            process.number("startedAt") >= opened
            and process.text("entrypoint") == ("claude-vscode" if verb.in_editor else "cli")
            and process.text("kind") != "bg"
            and process.session not in claimed
            and Path(os.path.realpath(process.text("cwd") or "/")) == folder
        )

    def registered() -> Process | None:
        if verb.session:
            return context.chats.live(verb.session)
        return next(filter(is_new, context.chats.processes.values()), None)

    process = await context.chats.until(registered, min(verb.seconds, 600))
    if not process or not process.session:
        raise Failure(
            f"The chat did not appear within {verb.seconds} seconds. Look at the window that opened."
        )
    claimed.add(process.session)
    return {"session": process.session}


async def find_launchers(call: FindLaunchers) -> Launchers:
    """What can be opened here. In a thread, as PATH holds slow folders under WSL."""

    def look() -> Launchers:
        return Launchers(list(filter(opening.editor_command, opening.EDITORS)), opening.terminal())

    return await asyncio.to_thread(look)


def _ended(context: Context, session: str) -> str:
    if context.chats.live(checks.session_id(session)):
        raise Failure("This chat is still running. Two processes must not write to one conversation.")
    return session
