"""What the view watches of the timeline."""

from talkboard_core.arrows.shapes import MessageState
from talkboard_core.arrows.topics import exchange
from talkboard_core.arrows.traffic import Passed, searched
from talkboard_core.boards.service import Boards
from talkboard_core.kernel import Core, View, memo, topic
from talkboard_core.transcripts import words
from talkboard_core.transcripts.lines import Bodies
from talkboard_core.watchdog.pairs import pair_of, pairs

PREVIEW = 400


class Moment(View, frozen=True):
    """A message from the card `source` to the card `target`. `message_text` gives what it says."""

    id: str
    at: int
    source: str
    target: str
    state: MessageState


class Timeline(View, frozen=True):
    """Oldest first. `complete` is false while older history is still being searched."""

    moments: list[Moment]
    complete: bool


@memo
def _moments(core: Core, board: str, one: str, other: str) -> list[Moment]:
    return [
        Moment(passed.body.id, passed.at, sender, other if sender == one else one, passed.state)
        for sender, passed in exchange(core, board, one, other)
    ]


@memo
def _by_id(core: Core, board: str, one: str, other: str) -> dict[str, Passed]:
    return {passed.body.id: passed for _, passed in exchange(core, board, one, other)}


@topic
def timeline(core: Core, board: str) -> Timeline:
    """Every message between two of the board's cards."""
    boards = core[Boards]
    moments = [moment for pair in pairs(core, board) for moment in _moments(core, board, *pair)]
    chats = (boards.chat(board, card) for card in boards.card_ids(board))
    complete = not core.live.get() or all(map(searched, chats))
    return Timeline(sorted(moments, key=lambda moment: moment.at), complete)


@topic
def message_text(core: Core, board: str, source: str, target: str, id: str) -> str | None:
    """The start of a moment's text, once it has been read from disk."""
    passed = _by_id(core, board, *pair_of(source, target)).get(id)
    text = core[Bodies].get(passed.body) if passed else None
    return text and words.preview(text, PREVIEW)
