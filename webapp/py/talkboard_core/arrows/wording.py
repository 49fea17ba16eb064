"""What notes say. None asks for an answer, since two polite chats would thank each other for ever."""

from talkboard_core.agents.names import quoted
from talkboard_core.chats.chat import Chat, Chats

NO_ANSWER = "You need not send anything now."
ONLY_SUBSTANCE = "Write only when you have something that it needs: no greetings, thanks or acknowledgements."


def header(id: str) -> str:
    """A note's first line. Its id is how the note is found in a transcript."""
    return f"[talkboard note {id}] From the user's talkboard, which cannot read replies."


def handle(chat: Chat) -> str | None:
    """What to send to: the name, which outlives a restart, unless another chat has it too."""
    if chat.name and chat.name.casefold() not in chat.core[Chats].namesakes():
        return chat.name
    return chat.address


def awaited_handle(chat: Chat) -> str:
    """Stands in a draft for the address of an agent that has none until it is woken."""
    return f"<address of {chat.session[:8]} once it is awake>"


def _who(chat: Chat) -> str:
    return f"the chat {quoted(chat.name or chat.title)}"


def _reach(chat: Chat) -> str:
    return f"SendMessage, to: {quoted(handle(chat) or awaited_handle(chat))}"


def _why(reason: str) -> str:
    return f"\nReason: {reason}" if reason else ""


def briefing(partner: Chat, reason: str, *, speaks_first: bool) -> str:
    """Tells a chat who its new partner is."""
    if speaks_first:
        turn = f"You speak first: tell it what you are doing and what you need. Use {_reach(partner)}."
    else:
        turn = f"It will write first, so carry on until it does. To answer, use {_reach(partner)}."
    return (
        f"The user connected you with {_who(partner)}, which works in {partner.folder}.{_why(reason)}\n"
        f"{turn}\n{ONLY_SUBSTANCE}"
    )


def reminder(partners: list[tuple[Chat, str]]) -> str:
    """Tells a chat that was cleared who it works with, and why."""
    lines = [
        f"- {_who(chat)} ({_reach(chat)})" + (f": {reason}" if reason else "") for chat, reason in partners
    ]
    return "\n".join(
        [
            "Before your conversation was cleared, the user had connected you with:",
            *lines,
            f"They may write to you. {NO_ANSWER}",
        ]
    )


def new_reason(partner: Chat, reason: str) -> str:
    changed = f"is now: {reason}" if reason else "has been withdrawn, though you are still connected."
    return f"The reason for which the user connected you with {_who(partner)} {changed}\n{NO_ANSWER}"


def new_handle(partner: Chat, former: str | None) -> str:
    was = f"that you reached as {quoted(former)}" if former else "that you are connected with"
    return f"The chat {was} has a new address. From now on use {_reach(partner)}.\n{NO_ANSWER}"


def ending(partner: Chat) -> str:
    return f"Your partner, {_who(partner)}, has ended. Do not wait for it or write to it."


def returning(partner: Chat) -> str:
    return f"Your partner, {_who(partner)}, is running again: {_reach(partner)}.\n{NO_ANSWER}"


def parting(partner: Chat) -> str:
    return f"The user disconnected you from {_who(partner)}. Do not wait for it, or write to it again."
