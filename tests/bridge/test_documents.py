"""Documents."""

import os
import resource
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from rig.bridge import Refused
from talkboard_wire.documents import Document, ForeignBoards, Load, Save
from talkboard_wire.summaries import Summarise


def test_a_save_reaches_every_stream_and_a_stale_one_loses(running, client, stream):
    other = running.client().stream()
    first = client.call(Save("boards/a", b"1", None))
    assert (
        first.won
        and stream.wait(Document, name="boards/a") == other.wait(Document, name="boards/a") == first.now
    )
    for stale in (None, "old"):
        lost = client.call(Save("boards/a", b"2", stale))
        assert (lost.won, lost.now) == (False, first.now)
    assert first.now in client.stream().opening
    assert client.call(Save("boards/a", None, first.now.etag)).won
    stream.wait(Document, name="boards/a", data=None)
    assert client.call(Load("boards/a")) == Document("boards/a", None, None)


def test_of_saves_at_the_same_moment_one_wins(client):
    with ThreadPoolExecutor(8) as threads:
        saves = list(threads.map(lambda n: client.call(Save("race", b"%d" % n, None)), range(8)))
    assert sum(saved.won for saved in saves) == 1
    assert {saved.now for saved in saves} == {client.call(Load("race"))}


def test_the_shelf_is_not_pushed(client, stream):
    saved = client.call(Save("shelf/a", b"1", None))
    client.call(Save("after-shelf", b"1", None))
    stream.wait(Document, name="after-shelf")
    assert saved.now not in stream.events + client.stream().opening
    assert client.call(Load("shelf/a")) == saved.now


def test_a_name_cannot_leave_the_folder(client):
    for name in ("../browsers", "/etc/passwd", "a/b/c", "A", "", "a\n", "a.b"):
        for call in (Load(name), Save(name, b"1", None)):
            with pytest.raises(Refused, match="not the name"):
                client.call(call)


def test_what_was_edited_by_hand_or_cannot_be_read_is_not_overwritten(running, shared_home, client):
    saved = client.call(Save("edited", b"1", None))
    shared_home.write(running.data / "documents/edited.json", "damaged")
    assert client.call(Save("edited", b"2", saved.now.etag)).now.data == b"damaged"
    (running.data / "documents/unreadable.json").mkdir()
    assert "Cannot read" in client.stream().wait(Document, name="unreadable").problem
    with pytest.raises(Refused, match="left as it is"):
        client.call(Save("unreadable", b"1", None))


def test_a_file_that_is_added_mended_or_moved_away_by_hand_is_pushed(running, shared_home, stream):
    for data in (b"damaged", b"mended"):
        file = shared_home.write(running.data / "documents/by-hand/a.json", data)
        stream.wait(Document, name="by-hand/a", data=data)
    file.rename(file.with_suffix(".old"))
    stream.wait(Document, name="by-hand/a", data=None)


@pytest.mark.skipif(not psutil.LINUX, reason="needs prlimit")
def test_a_write_that_fails_halfway_leaves_the_old_document(home):
    bridge = home.bridge()
    client = bridge.client()
    saved = client.call(Save("a", b"old", None))
    resource.prlimit(bridge.pid, resource.RLIMIT_FSIZE, (2000, 2000))
    with pytest.raises(Refused, match=r"Could not save .*a\.json: file too large"):
        client.call(Save("a", bytes(5000), saved.now.etag))
    assert [file.name for file in (bridge.data / "documents").iterdir()] == ["a.json"]
    bridge.kill()
    assert saved.now in bridge.start().client().stream().opening


def test_the_boards_of_let_them_talk_are_read(shared_home, client):
    assert client.call(ForeignBoards()) == []
    shared_home.write(".local/share/let-them-talk/boards/My board.json", "{}")
    assert [(board.name, board.data) for board in client.call(ForeignBoards())] == [("My board", b"{}")]


def test_a_document_that_is_a_link_stays_one(shared_home, running, client):
    kept = shared_home.write("dotfiles/linked.json", "{}")
    (running.data / "documents").mkdir(exist_ok=True)
    (running.data / "documents/linked.json").symlink_to(kept)
    assert client.call(Save("linked", b"[1]", client.call(Load("linked")).etag)).won
    assert kept.read_bytes() == b"[1]"


def test_the_oldest_summaries_go(home):
    home.program("claude", """cat >/dev/null; echo '{"type":"result","result":"Short.","session_id":"s"}'""")
    shelf = "data/documents/shelf"
    for number in range(2100):
        os.utime(home.write(f"{shelf}/summary-{number}.json", "{}"), (number, number))
    os.utime(home.write(f"{shelf}/other.json", "{}"), (0, 0))
    assert home.bridge({"TALKBOARD_DATA": "~/data"}).client().call(Summarise("A long reply.")) == "Short."
    left = {file.stem for file in (home.path / shelf).iterdir()}
    assert len(left) == 2001 and {"other", "summary-101"} <= left and "summary-100" not in left
