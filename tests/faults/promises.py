"""What must hold once the faults have stopped."""

import json
import re
from collections import Counter
from contextlib import suppress

import psutil

from rig.chats import read_json, running, wait_for
from talkboard_core.arrows.delivery import PATIENCE

SENT = re.compile(r"(?<=\[talkboard note )[0-9a-f]{8}|typed-\d+\.")


def eventually(check, seconds=90):
    """Wait until a check passes, and fail as it last did."""

    def passes():
        with suppress(AssertionError):
            check()
            return True
        return False

    try:
        wait_for(passes, "", seconds)
    except TimeoutError:
        check()


def shown(scene, user):
    """The board and its conversations, but for what is one browser's own."""
    board = scene.view(user) | {"undo": None, "redo": None}
    for id, arrow in board.get("arrows", {}).items():
        ends = {"source": arrow["source"], "target": arrow["target"]}
        board[id] = user.see("conversation", board=scene.board, **ends, limit=1000)
    return board


def differences(one, other, path=""):
    if isinstance(one, list) and isinstance(other, list):
        one, other = dict(enumerate(one)), dict(enumerate(other))
    if isinstance(one, dict) and isinstance(other, dict):
        keys = {**one, **other}
        return [line for key in keys for line in differences(one.get(key), other.get(key), f"{path}/{key}")]
    return [] if one == other else [f"{path}: {one!r:.300} and {other!r:.300}"]


def no_edit_is_lost(scene):
    def saved():
        for user in scene.users:
            assert "boards/" not in user.kept(), "edits stay unsaved"
            board, fields = scene.view(user), scene.fields()
            seen = {id: arrow["reason"] for id, arrow in board["arrows"].items()} | {"name": board["name"]}
            seen |= {id: card["title"] for id, card in board["cards"].items() if card["renamed"]}
            assert seen == {key: value for key, value in fields.items() if value}
            assert board["problem"] is None

    eventually(saved)
    scene.ledger.settle(scene.fields())


def notes_read(scene):
    """How often each chat's model was given each note and typed message.

    The transcripts cannot say, as faults cut them.
    """
    counts = Counter()
    for request in list(scene.api.requests):
        if request.tools:
            ids = SENT.findall(json.dumps(request.body["messages"]))
            counts |= Counter((request.session_id, id) for id in ids)
    return counts


def notes_are_true(scene):
    """Each is settled, was read once at most, and reads "delivered" only if it was."""

    def true():
        read, notes = notes_read(scene), scene.stored()["notes"]
        assert not [id for id, note in notes.items() if not note["outcome"]], "notes stay unsettled"
        delivered = {(note["session"], id) for id, note in notes.items() if note["outcome"] == "delivered"}
        for thread in map(read_json, scene.bridge.data.glob("documents/sent/*.json")):
            legs = [(leg, sent) for sent in thread["messages"].values() for leg in sent["legs"].values()]
            delivered |= {(leg["session"], sent["text"]) for leg, sent in legs if leg["outcome"] == "read"}
        assert delivered <= read.keys(), "a note reads as delivered, and was not"
        assert not [note for note, count in read.items() if count > 1], "a note was doubled"

    scene.jump(PATIENCE)
    eventually(true)


def no_agent_is_doubled(scene):
    jobs = Counter(read_json(path).get("name") for path in scene.sandbox.config.glob("jobs/*/state.json"))
    assert not [name for name, count in jobs.items() if name and count > 1], "an agent was doubled"
    assert scene.started <= jobs.keys(), "an agent reads as started, and was not"


def boards_equal(scene, users):
    def equal():
        first, *others = (shown(scene, user) for user in users)
        for other in others:
            assert not (found := differences(first, other)), "\n".join(found[:20])
        cards = {card["chat"]["session"]: card["chat"]["state"] for card in first["cards"].values()}
        for user in users:
            drawn = user.drawn()
            assert drawn and all(cards[id] == state for id, state in drawn.items() if ">" not in id), drawn

    eventually(equal)


def board_equals_a_fresh_one(scene):
    """The users' boards are taken first, as a new bridge could mend what the old one had missed."""
    with scene.new_user() as fresh:
        boards_equal(scene, [fresh, *scene.users])
        before = shown(scene, fresh)
    scene.bridge.restart()
    with scene.new_user() as fresh:

        def same():
            assert not (found := differences(before, shown(scene, fresh))), "\n".join(found[:20])

        eventually(same)


def nothing_is_left(scene):
    """Once the bridge is killed, only the chats run, and no half-written file survived its last start."""
    assert not list(scene.bridge.data.rglob("*.unfinished"))
    scene.bridge.kill()

    def only_chats():
        chats = {process for chat in scene.chats for process in _family(psutil.Process(chat.pid))}
        left = [process for process in scene.sandbox.processes() if process not in chats and running(process)]
        assert not [line for line in map(_command, left) if " -p " in line or " --bg " in line]

    eventually(only_chats)


def _family(process):
    return [process, *process.children(recursive=True)]


def _command(process):
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""
