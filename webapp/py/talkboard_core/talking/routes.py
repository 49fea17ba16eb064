"""The best way to reach a chat with the user's words, and how they are worded on it."""

from typing import Literal

from talkboard_core.agents.names import quoted
from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Refused, View
from talkboard_core.talking.mods import Mods
from talkboard_core.transcripts.words import WORD_JOINER
from talkboard_wire.agents import ResumeAgent, as_text
from talkboard_wire.mod import PROMPT_CHARACTERS, ModPrompt
from talkboard_wire.relay import MESSAGE_CHARACTERS, Relay

RouteKind = Literal["mod", "wake", "relay"]


class SendRoute(View, frozen=True):
    """`note` says how a text would arrive or, if there is no `kind`, why none can."""

    kind: RouteKind | None
    note: str


def route_to(chat: Chat) -> SendRoute:
    """Reactive."""
    if chat.core[Mods].has(chat.session):
        return SendRoute("mod", "Goes in as your prompt")
    if chat.on_windows:
        return SendRoute(None, "It is on Windows, where messages from WSL cannot reach it.")
    if chat.entry:
        problem = chat.unreachable
        return (
            SendRoute(None, problem)
            if problem
            else SendRoute("relay", "Arrives as a message, not as your prompt")
        )
    if chat.asleep:
        return SendRoute("wake", "Wakes it with your prompt")
    transcript = chat.transcript
    if transcript and transcript.loaded and not transcript.file:
        return SendRoute(None, "It has ended, and left no conversation to go on with.")
    return SendRoute("wake", "Resumes it in the background with your prompt")


def verb_for(
    chat: Chat, kind: RouteKind, id: str, text: str, also: str | None
) -> ModPrompt | ResumeAgent | Relay:
    """What sends `text`, as text and never as a command. `also` is the other chat that gets it."""
    if also:
        text = f"[The chat {quoted(also)} gets this too.]\n{text}"
    verb: ModPrompt | ResumeAgent | Relay
    if kind == "mod":  # Claude Code refuses a mod's prompt that starts with a slash
        verb = ModPrompt(
            chat.session, WORD_JOINER + text if text.lstrip("\ufeff \t\n").startswith("/") else text
        )
    elif kind == "wake":
        verb = ResumeAgent(chat.session, chat.folder, as_text(text))
    else:
        header = f"[talkboard message {id}] The user typed this on their talkboard. Answer in this chat."
        verb = Relay(chat.session, f"{header}\n{text}")
    if (over := len(verb.text) - (MESSAGE_CHARACTERS if kind == "relay" else PROMPT_CHARACTERS)) > 0:
        raise Refused(f"That is {over:,} characters too long to send.")
    return verb
