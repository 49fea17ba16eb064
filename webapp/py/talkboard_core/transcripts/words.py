"""Turning what is in records into what a person would read."""

import re
from typing import Any

from talkboard_core.transcripts.records import Record, text_of

INTERRUPTED = "[Request interrupted by user"
WORD_JOINER = "\u2060"  # put before a prompt's leading "/", so that it is not run as a command
_NOT_THE_PERSON = ("<local-command-", "<bash-stdout>", "<bash-stderr>", "<task-notification>", INTERRUPTED)
_INJECTED = re.compile(r"<(ide_\w+|system-reminder)>.*?(?:</\1>|\Z)", re.DOTALL)
_IMAGE = re.compile(r"^\[Image: source: .+\]$", re.MULTILINE)
_ANSI = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_DECEIVING = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # they hide or reorder text
_MODEL = re.compile(r"claude-(?:([a-z]+)-)?(\d+)(?:-(\d{1,2}))?(?:-([a-z]+))?(?![\d])")
_RULE = re.compile(r"(?:```|~~~).*|[-:|*_ ]{3,}")  # a fence, or a line across a text or a table
_LINE_MARK = re.compile(r"^(?:#{1,6} |> )")
_INLINE = re.compile(r"`([^`]+)`|(?<![\w/])\*\*([^\s*/][^*]*)\*\*(?!/)|\[([^][]+)\]\([^()\s]+\)")
_MAIN_INPUTS = (
    "command",
    "file_path",
    "notebook_path",
    "pattern",
    "url",
    "query",
    "to",
    "skill",
    "description",
)


def short(text: str, limit: int = 160) -> str:
    """One line of at most `limit` characters."""
    line = _DECEIVING.sub("\ufffd", " ".join(plain(text.lstrip()[: limit * 4]).split()))
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def preview(markdown: str, limit: int = 160) -> str:
    """`short`, without the marks of Markdown."""
    lines = []
    for line in map(str.strip, markdown.lstrip()[: limit * 4].splitlines()):
        if not _RULE.fullmatch(line):
            cells = line.strip("|").split("|") if line.startswith("|") else [_LINE_MARK.sub("", line)]
            lines.append(_unmarked(", ".join(map(str.strip, cells))))
    return short(" ".join(lines), limit) or short(markdown, limit)


def _unmarked(text: str) -> str:
    return _INLINE.sub(lambda found: found[1] or _unmarked(found[2] or found[3]), text)


def plain(text: str) -> str:
    """Text without terminal colours."""
    return _ANSI.sub("", text)


def tagged(text: str, tag: str) -> str | None:
    """What stands between `<tag>` and `</tag>`."""
    _, opened, rest = text.partition(f"<{tag}>")
    return rest.partition(f"</{tag}>")[0].strip() if opened else None


def typed(record: Record) -> str | None:
    """What the person typed, if this record is that. A command comes back as `/name …` or `!…`."""
    attachment = record.attachment
    if attachment and attachment.type == "queued_command":
        origin, content = attachment.origin, attachment.prompt
    elif record.type == "user" and record.message and not (record.is_meta or record.is_compact_summary):
        origin, content = record.origin, record.message.content
    else:
        return None
    if origin and origin.kind in ("peer", "task-notification"):
        return None
    text = _INJECTED.sub("", text_of(content)).strip()
    if not text or text.startswith(_NOT_THE_PERSON):
        return None
    if text.startswith("<command-") and (name := tagged(text, "command-name")):
        return f"{name} {tagged(text, 'command-args') or ''}".strip()
    if text.startswith("<bash-input>"):
        return f"!{tagged(text, 'bash-input')}"
    return text


def without_image_paths(prompt: str) -> str:
    """A prompt in which each image that it names by its file is only "[Image]"."""
    return _IMAGE.sub("[Image]", prompt)


def main_input(arguments: dict[str, Any]) -> str:
    """The one argument that says most about a tool call."""
    return next((arguments[key] for key in _MAIN_INPUTS if isinstance(arguments.get(key), str)), "")


def step(tool: str, arguments: dict[str, Any], folder: str | None = None) -> str:
    """A tool call in one line, such as `Edit src/app.py`."""
    if tool == "AskUserQuestion":
        match arguments:
            case {"questions": [{"question": str(question)}, *_]}:
                return short(question)
    subject = main_input(arguments)
    if folder:
        subject = subject.removeprefix(folder + "/")
    return short(f"{tool.rpartition('__')[2]} {subject}")


def task_in_progress(tool: str, arguments: dict[str, Any]) -> str | None:
    """The label that a to-do tool gives the present work; empty if it says that there is none."""
    match tool, arguments:
        case "TodoWrite", {"todos": list(todos)}:
            active = (t for t in todos if isinstance(t, dict) and t.get("status") == "in_progress")
            return short(str(next(active, {}).get("activeForm") or ""))
        case "TaskCreate" | "TaskUpdate", {"activeForm": str(label)}:
            return short(label)
    return None


def model_label(model: str) -> str:
    """`claude-sonnet-4-5-20250929` is `Sonnet 4.5`. A name of another shape stays as it is."""
    found = _MODEL.search(model)
    if not found or not (family := found[1] or found[4]):
        return model
    return f"{family.title()} {found[2]}" + (f".{found[3]}" if found[3] else "")
