"""What is checked before an id, a folder or a text reaches the CLI."""

import os
import re
from pathlib import Path

from talkboard import platforms
from talkboard.chats import Entry
from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.settings import typed_path
from talkboard_wire.agents import PROMPT_CHARACTERS


def session_id(text: str) -> str:
    """A full session id. The CLI would take anything else for an option or a search."""
    if not re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", text):
        raise Failure(f"{text!r} is not a session id.")
    return text


def job_entry(context: Context, job: str) -> Entry:
    """The state of a background agent that this machine can reach."""
    entry = context.chats.jobs.get(job) if re.fullmatch(r"[0-9a-f]{8}", job) else None
    if not entry:
        raise Failure(f"There is no background agent {job!r}. It may have been deleted.")
    require_local(entry)
    return entry


def require_local(entry: Entry) -> None:
    """Fail for what belongs to Claude Code on Windows."""
    if entry.root == "win":
        raise Failure("This chat runs on Windows, where talkboard in WSL cannot reach it.")


def existing_folder(context: Context, text: str) -> str:
    """A folder as typed, made absolute."""
    folder = typed_path(platforms.local_path(text), context.settings.home)
    if not text.strip() or not os.path.isdir(folder):
        raise Failure(f"There is no folder {text!r}.")
    return os.path.realpath(folder)


def config_of(context: Context, session: str) -> Path:
    """The config folder that holds a session's transcript."""
    configs = context.settings.configs
    holding = (config for config in configs if any(config.glob(f"projects/*/{session}.jsonl")))
    return next(holding, configs[0]) if len(configs) > 1 else configs[0]


def within_limit(text: str) -> str:
    """A prompt that is not too long."""
    if len(text) > PROMPT_CHARACTERS:
        raise Failure(f"The prompt has {len(text):,} characters, and the most is {PROMPT_CHARACTERS:,}.")
    return text
