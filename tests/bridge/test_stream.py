"""What the stream says as Claude Code's files change."""

import json
import os
import shutil
import sys

import pytest

from rig.bridge import Refused
from talkboard.context import Context
from talkboard.files import journal
from talkboard.settings import Settings
from talkboard_wire.documents import Save
from talkboard_wire.files import (
    GLIMPSE_BYTES,
    INLINE_BYTES,
    Follow,
    Grew,
    Journal,
    Registered,
    SideFiles,
    SmallFile,
)
from talkboard_wire.session import Hello, Troubles

# The same command, on a system that has no watch left, and on one that has no inotify.
PATCHED = (
    "import sys, talkboard.watching.linux as linux; {}; from talkboard.cli import main; sys.exit(main())"
)
EXHAUSTED = "linux.Inotified.add = lambda *_: (_ for _ in ()).throw(OSError(28, 'No space left'))"
PORTABLE = "from talkboard.watching.portable import Notified; linux.Inotified = Notified"


def entry_path(chat, root="c0"):
    return f"{root}/sessions/{chat.pid}.json"


def having(**fields):
    return lambda event: event.data and fields.items() <= json.loads(event.data).items()


def grown_to(stream, chat, file=None):
    return stream.wait(Grew, session=chat.session_id, size=(file or chat.path).stat().st_size)


def append(file, data):
    with file.open("ab") as opened:
        opened.write(data)


@pytest.mark.parametrize("patch", ["pass", EXHAUSTED, PORTABLE], ids=["inotify", "polling", "watchfiles"])
def test_a_first_chat_is_seen_in_a_config_folder_that_appears_later(home, patch):
    command = [sys.executable, "-c", PATCHED.format(patch)]
    stream = home.bridge(command=command).client().stream()
    assert isinstance(stream.opening[0], Hello)
    assert [(root.id, root.exists) for root in stream.hello.roots] == [("c0", False), ("lets", False)]
    troubles = {trouble.id: trouble.message for trouble in stream.wait(Troubles).troubles}
    assert str(home.config) in troubles["config-0"]
    assert ("watches" in troubles) == (patch == EXHAUSTED)

    chat = home.chat("alice", titled=False, background=True)
    stream.wait(Registered, path=entry_path(chat), alive=True)
    stream.wait(SmallFile, path=f"c0/jobs/{chat.job}/state.json")
    stream.wait(Troubles, lambda event: "config-0" not in {trouble.id for trouble in event.troubles})
    stream.follow(chat.session_id)
    stream.wait(Grew, session=chat.session_id, path=None)
    chat.prompt("hello")
    grown_to(stream, chat)
    chat.reply("hi")
    grown_to(stream, chat)
    assert (
        b"".join(event.tail for event in stream.events if isinstance(event, Grew)) == chat.path.read_bytes()
    )
    chat.close()
    stream.wait(Registered, path=entry_path(chat), data=None)


def test_only_whole_entries_are_sent_and_dead_processes_are_told(shared_home, stream):
    chat, zombie = shared_home.chat("alice"), shared_home.chat("zombie")
    reused = shared_home.chat("reused", procStart="1")
    shared_home.write(f".claude/sessions/{chat.pid}.{'a' * 64}.key", '{"token":"SECRET"}')
    secret = shared_home.write(".claude/.credentials.json", '{"token":"SECRET"}')
    (shared_home.config / "sessions/7.json").symlink_to(secret)
    os.mkfifo(shared_home.config / "sessions/8.json")
    assert not stream.wait(Registered, path=entry_path(reused)).alive

    stream.wait(Registered, path=entry_path(chat), alive=True)
    chat.registry_file.write_text('{"pid":')
    zombie.process.kill()
    stream.wait(Registered, path=entry_path(zombie), alive=False)
    chat.status("busy")
    stream.wait(Registered, having(status="busy"), path=entry_path(chat), alive=True)
    chat.kill()
    stream.wait(Registered, having(status="busy"), path=entry_path(chat), alive=False)
    assert all(json.loads(event.data) for event in stream.events if isinstance(event, Registered))
    assert "SECRET" not in repr(stream.events)


def test_jobs_lose_their_secret_fields(shared_home, client, stream):
    agent = shared_home.chat("agent", background=True)
    path = f"c0/jobs/{agent.job}/state.json"
    shared_home.write(".claude/jobs/pins.json", "{}")
    agent.update_job(detail="half an emoji \ud83d", respawnFlags=["SECRET"], providerEnv={"KEY": "SECRET"})
    state = json.loads(stream.wait(SmallFile, having(detail="half an emoji ?"), path=path).data)
    assert state.keys() == agent.state.keys() - {"respawnFlags", "providerEnv"}
    assert "SECRET" not in repr(stream.events + client.stream().opening)
    shutil.rmtree(shared_home.config / "jobs" / agent.job)
    stream.wait(SmallFile, path=path, data=None)


def test_the_status_of_a_lets_engine_goes_with_its_process(shared_home, stream):
    engine = shared_home.chat("engine")
    shared_home.write(".lets/token.json", '{"token":"SECRET"}')
    shared_home.write(f".lets/status/{engine.pid}.json", '{"windows":[]}')
    stream.wait(SmallFile, path=f"lets/status/{engine.pid}.json", data=b'{"windows":[]}')
    engine.kill()
    stream.wait(SmallFile, path=f"lets/status/{engine.pid}.json", data=None)
    assert "SECRET" not in repr(stream.events)


def test_a_transcript_is_followed_as_it_grows_moves_and_is_replaced(shared_home, stream):
    chat = shared_home.chat("alice")
    append(chat.path, b"x" * INLINE_BYTES + b"\n")
    stream.follow(chat.session_id)
    first = grown_to(stream, chat)
    assert first.tail == chat.path.read_bytes()[-GLIMPSE_BYTES:]
    append(chat.path, b"half a li")
    assert grown_to(stream, chat).tail == b"half a li"
    os.truncate(chat.path, first.size + 2 * INLINE_BYTES)
    assert grown_to(stream, chat).tail == b""

    moved = shared_home.config / "projects/worktree" / chat.path.name
    moved.parent.mkdir()
    chat.path.rename(moved)
    assert stream.wait(Grew, path=f"c0/projects/worktree/{moved.name}").identity == first.identity
    append(moved, b"more\n")
    assert grown_to(stream, chat, moved).tail == b"more\n"
    assert all(event.path for event in stream.events if isinstance(event, Grew))

    with moved.open("r+b") as file:  # the same inode, and no shorter
        file.write(b"y" * (moved.stat().st_size + 1))
    assert grown_to(stream, chat, moved).identity != first.identity
    moved.write_bytes(b"short\n")
    assert grown_to(stream, chat, moved).tail == b"short\n"
    moved.unlink()
    stream.wait(Grew, session=chat.session_id, path=None)


def test_an_ended_session_is_found_and_can_be_unfollowed(shared_home, client, stream):
    old = shared_home.write(".claude/projects/elsewhere/old.jsonl", "1\n")
    other = shared_home.write(".claude/projects/elsewhere/other.jsonl", "1\n")
    stream.follow("old", "other", "../../history")
    assert stream.wait(Grew, session="old").path == "c0/projects/elsewhere/old.jsonl"
    stream.wait(Grew, session="other")
    stream.follow(stop=["old"])
    append(old, b"2\n")
    append(other, b"2\n")
    stream.wait(Grew, session="other", tail=b"2\n")
    assert [event.session for event in stream.events if isinstance(event, Grew)].count("old") == 1
    with pytest.raises(Refused, match="closed"):
        client.call(Follow("unknown", ["old"]))


def test_side_files_come_all_at_first_and_then_as_they_change(shared_home, stream):
    chat = shared_home.chat("alice")
    folder = chat.path.with_suffix("")

    def told(name, size):
        wanted = (f"c0/{folder.relative_to(shared_home.config)}/{name}", size)
        stream.wait(SideFiles, lambda event: wanted in [(file.path, file.size) for file in event.files])

    shared_home.write(folder / "subagents/agent-1.jsonl", "1\n")
    shared_home.write(folder / "tool-results/SECRET.json", "{}")
    stream.follow(chat.session_id)
    told("subagents/agent-1.jsonl", 2)
    journal = shared_home.write(folder / "subagents/workflows/wf_1/journal.jsonl", "1\n")
    told("subagents/workflows/wf_1/journal.jsonl", 2)
    append(journal, b"2\n")
    told("subagents/workflows/wf_1/journal.jsonl", 4)
    shutil.rmtree(folder)
    told("subagents/workflows/wf_1/journal.jsonl", None)
    assert "SECRET" not in repr(stream.events)


def test_several_config_folders_and_linked_ones(home):
    (home.path / "real/projects").mkdir(parents=True)
    (home.path / "linked").symlink_to("real")
    (home.path / "real/projects/loop").symlink_to("loop")
    ignored, chat = home.chat("ignored"), home.chat("alice", config=home.path / "linked")
    stream = home.bridge({"CLAUDE_CONFIG_DIR": f"~/missing, ~/linked:{home.path}/real"}).client().stream()
    assert [event.path for event in stream.opening if isinstance(event, Registered)] == [
        entry_path(chat, "c1")
    ]
    stream.follow(chat.session_id, ignored.session_id)
    stream.wait(Grew, session=ignored.session_id, path=None)
    chat.prompt("hello")
    assert grown_to(stream, chat).path.startswith("c1/projects/")
    (home.path / "real").rename(home.path / "put aside")
    stream.wait(Registered, path=entry_path(chat, "c1"), data=None)
    (home.path / "real").mkdir()
    stream.wait(Registered, path=entry_path(home.chat("bob", config=home.path / "linked"), "c1"), alive=True)


def test_the_journal_keeps_what_happened_with_no_tab_open_or_no_bridge_running(home):
    chat, other = home.chat("alice"), home.chat("bob")
    bridge = home.bridge()
    before = chat.session_id
    with bridge.client().stream() as stream:
        chat.status("busy")
        stream.wait(Registered, having(status="busy"))
        chat.clear()
        stream.wait(Registered, having(sessionId=chat.session_id))
    bridge.kill()
    append(bridge.data / "journal.jsonl", b'{"torn')
    chat.close()
    entries = bridge.start().client().stream().wait(Journal).entries
    sessions = [each.data and json.loads(each.data)["sessionId"] for each in entries]
    assert [s for s in sessions if s != other.session_id] == [before, chat.session_id, None]
    assert sessions.count(other.session_id) == 1


def test_a_reader_that_falls_far_behind_is_cut_off(client, stream):
    with client.http.stream("GET", "/api/stream") as stalled:
        etag = None
        for number in range(40):
            etag = client.call(Save("big", bytes([number]) * 2**20, etag)).now.etag
        client.call(Save("big", None, etag))
        assert len(stalled.read()) < 30 * 2**20
    assert not stream.closed


def test_the_journal_is_bounded(home, monkeypatch):
    monkeypatch.setattr(journal, "ENTRIES", 5)
    context = Context(Settings.read(home.env | {"TALKBOARD_DATA": "~/data"}))
    changes = [Registered(f"c0/sessions/{pid}.json", b"{}", True, pid) for pid in range(33)]
    written = journal.RegistryJournal(context)
    for change in changes:
        written.note(change)
        assert (home.path / "data/journal.jsonl").read_text().count("\n") <= 11
    assert journal.RegistryJournal(context).event().entries == changes[-5:]


def test_a_real_chat_is_followed_from_its_start_to_its_death(sandbox, board):
    stream = board.client().stream()
    chat = sandbox.start(cwd=sandbox.trust(sandbox.project / "café 🙂 notes"))
    stream.wait(Registered, having(sessionId=chat.session_id), alive=True)
    stream.follow(chat.session_id)
    chat.say("SAY pineapple")
    grew = stream.wait(Grew, lambda event: b"pineapple" in event.tail)
    assert (sandbox.config / grew.path.removeprefix("c0/")).is_file()
    chat.kill()
    stream.wait(Registered, having(sessionId=chat.session_id), alive=False)
