"""What holds for a whole transcript. Records may be added in any order: the later in the file wins."""

from typing import Literal

import msgspec

from talkboard_core.transcripts import mail, words
from talkboard_core.transcripts.records import Record, text_of

Kind = Literal[
    "custom_title",
    "agent_name",
    "ai_title",
    "summary",  # one whose leaf is in this file
    "permission_mode",
    "model_id",  # with its `[1m]`, which replies drop
    "continued_in",
    "ultracode",  # "on" or "off"
    "compact_failed",  # the reason
]

# Only lines with one of these are fetched from history. All mail has one, and every fact but the mode.
NEEDLES = [
    *mail.NEEDLES,
    b'-title"',
    b'"agent-name"',
    b'"type":"summary"',
    b'"commandOutcome"',
    b'"continued-in"',
    b'"compact_boundary"',
    b'"modelId"',
    b"ultra_effort_",
    b"Ultracode o",
]
MODE_NEEDLE = b'"permissionMode"'  # every prompt has it
MAX_SUMMARIES = 20


class Fact(msgspec.Struct, frozen=True, array_like=True):
    """`at` is 0 for the kinds of record that carry no time."""

    value: str
    offset: int
    at: int


class Compacted(msgspec.Struct, frozen=True, array_like=True):
    offset: int
    at: int
    before: int | None
    after: int | None


class Facts(msgspec.Struct):
    """`started` is the first time in the file, and `cleared` says that `/clear` began it."""

    latest: dict[Kind, Fact] = {}
    compacted: Compacted | None = None
    summaries: dict[str, Fact] = {}  # by leaf, until that is looked for
    first_prompt: Fact | None = None
    started: Fact | None = None
    cleared: bool = False

    def value(self, kind: Kind) -> str | None:
        return fact.value if (fact := self.latest.get(kind)) else None

    @property
    def title(self) -> str | None:
        """The user's title however old, else the best that there is."""
        kinds: tuple[Kind, ...] = ("custom_title", "agent_name", "ai_title", "summary")
        found = next(filter(None, map(self.value, kinds)), None)
        return found or (self.first_prompt.value if self.first_prompt else None)

    def needles_before(self, end: int) -> list[bytes]:
        """What the lines that could tell more have in them, among those before offset `end`."""
        mode = self.latest.get("permission_mode")
        return NEEDLES if mode and mode.offset >= end else [*NEEDLES, MODE_NEEDLE]

    def add(self, record: Record, offset: int) -> None:
        """Take in a record."""
        if record.is_sidechain:
            return
        for kind, value in _claims(record):
            if value is not None:
                self.note(kind, Fact(words.short(value, 300), offset, record.at))
        if record.type == "summary" and record.summary and record.leaf_uuid:
            if len(self.summaries) < MAX_SUMMARIES:
                self.summaries[record.leaf_uuid] = Fact(words.short(record.summary), offset, 0)
        elif record.subtype == "compact_boundary" and (not self.compacted or offset > self.compacted.offset):
            sizes = record.compact_metadata
            before, after = (sizes.pre_tokens, sizes.post_tokens) if sizes else (None, None)
            self.compacted = Compacted(offset, record.at, before, after)

    def add_opening(self, record: Record, offset: int) -> None:
        """Take in a record that is known to have only records seen by this method before it."""
        if record.is_sidechain or not record.uuid:
            return
        if not self.started and record.at:
            self.started = Fact("", offset, record.at)
        if not self.first_prompt and (prompt := words.typed(record)):
            if prompt == "/clear":
                self.cleared = True
            elif not text_of(record.blocks).lstrip().startswith(("<command-", "<bash-")):
                self.first_prompt = Fact(
                    words.short(words.without_image_paths(prompt), 100), offset, record.at
                )

    def note(self, kind: Kind, fact: Fact) -> None:
        if kind not in self.latest or fact.offset >= self.latest[kind].offset:
            self.latest[kind] = fact


def _claims(record: Record) -> list[tuple[Kind, str | None]]:
    match record.type:
        case "custom-title":
            return [("custom_title", record.custom_title)]
        case "agent-name":
            return [("agent_name", record.agent_name)]
        case "ai-title":
            return [("ai_title", record.ai_title)]
        case "permission-mode":
            return [("permission_mode", record.permission_mode)]
        case "continued-in":
            return [("continued_in", record.continued_in_session_id)]
        case "attachment" if attachment := record.attachment:
            switch = {"ultra_effort_enter": "on", "ultra_effort_exit": "off"}.get(attachment.type or "")
            model = attachment.identity.model_id if attachment.identity else None
            return [("ultracode", switch), ("model_id", model)]
        case "user" | "system":
            text = text_of(record.content or record.blocks)
            run, outcome = record.command_run, record.command_outcome
            if run and outcome and (run.command, outcome.kind) == ("compact", "failed"):
                return [("compact_failed", words.tagged(text, "local-command-stderr") or text)]
            if text.startswith("<local-command-stdout>") and "Ultracode o" in text:
                return [("ultracode", "on" if "Ultracode on" in text else "off")]
            return [("permission_mode", record.permission_mode)]
    return []
