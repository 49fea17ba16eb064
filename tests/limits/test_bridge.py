"""A real bridge, capped, is asked for too much. It says why not, and goes on."""

import os
import resource

import psutil
import pytest

from rig.bridge import Bridge, Refused
from rig.chats import Sandbox
from talkboard_wire.agents import StartAgent
from talkboard_wire.documents import DOCUMENT_BYTES, Document, Load, Save
from talkboard_wire.files import Grep, Grew, Read, Registered
from talkboard_wire.mod import IMAGE_BYTES, StoreImage
from talkboard_wire.plans import Step, Submit
from talkboard_wire.relay import Relay
from talkboard_wire.session import Troubles

MB = 1024 * 1024


@pytest.fixture
def box(tmp_path):
    with Sandbox(tmp_path, "http://127.0.0.1:9") as sandbox:
        yield sandbox


@pytest.fixture
def bridge(box, cap):
    with Bridge(box.env, box.project) as running:
        running.client()
        cap(running.pid, 250 * MB)  # its threads' stacks count too
        yield running
        assert running.client().call(Load("absent")).data is None
    assert "Traceback" not in running.errors, running.errors


def test_calls_past_a_limit_are_refused(box, bridge):
    client, chat = bridge.client(), box.fake("alice")
    os.truncate(chat.path, 64 * 1024 * MB)
    stream = client.stream()
    stream.follow(chat.session_id)
    path = stream.wait(Grew, session=chat.session_id).path
    steps = [Step(str(number), Relay("nobody", "text")) for number in range(1001)]
    image = b"\x89PNG\r\n\x1a\n".ljust(IMAGE_BYTES + 1)
    for call, cause in [
        (Save("a", bytes(DOCUMENT_BYTES + 1), None), "over 16 MB"),
        (Read([(path, 0, 64 * 1024 * MB)]), "32 MB at most"),
        (Read([(path, 0, MB)] * 100_000), "32 MB at most"),
        (Grep(path, 0, 1, [b"x"] * 257), "at most 256 strings"),
        (Grep(path, 0, 1, [bytes(4097)]), "of 4096 bytes"),
        (Submit("plan", steps), "1000 steps at most"),
        (StoreImage(chat.session_id, image), "10 MB"),
    ]:
        with pytest.raises(Refused, match=cause):
            client.call(call)
    assert client.call(Save("a", bytes(DOCUMENT_BYTES), None)).won
    assert "100,000" in client.run(Relay(chat.session_id, "x" * 100_001))[0].problem
    assert "500,000" in client.run(StartAgent(str(box.project), ["x" * 500_001]))[0].problem

    endless = (bytes(MB) for _ in range(1000))
    assert "over the limit" in client.http.post("/api/save", content=endless).text
    deep = b"\x81\xa1x" + b"\x91" * 1_000_000 + b"\x00"
    assert "malformed" in client.http.post("/api/save", content=deep).text


def test_files_past_a_limit_are_not_read(box, bridge):
    chat, stream = box.fake("alice"), bridge.client().stream()
    huge = [
        box.config / "sessions/1.json",
        box.config / "jobs/a/state.json",
        bridge.data / "documents/a.json",
    ]
    for file in huge:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("wb") as sparse:
            sparse.truncate(4096 * MB)
    (box.config / "sessions/2.json").write_bytes(b"[" * 900_000)
    assert "over 16,777,216 bytes" in stream.wait(Document, lambda found: found.problem, name="a").problem
    chat.rename("still seen")
    stream.wait(Registered, lambda event: b"still seen" in event.data)


def test_a_chat_that_rewrites_its_registry_file_without_end_fills_neither_memory_nor_disk(box, bridge):
    chat, stream = box.fake("alice"), bridge.client().stream()
    for number in range(3000):
        chat.update(name=f"name {number}.")
        if number % 3 == 0:
            stream.wait(Registered, lambda event, number=number: b"name %d." % number in event.data)
            stream.events.clear(), stream._taken.clear()
    assert len((bridge.data / "journal.jsonl").read_bytes().splitlines()) <= 2001


def test_a_bridge_with_no_descriptor_left_takes_no_chat_for_dead_and_catches_up(box, bridge):
    quiet, renamed, stream = box.fake("quiet"), box.fake("renamed"), bridge.client().stream()
    stream.follow(renamed.session_id)
    (bridge.data / "documents").mkdir()
    (bridge.data / "documents/sign.json").touch()
    stream.wait(Document, name="sign")
    stream.wait(Grew, session=renamed.session_id)
    process = psutil.Process(bridge.pid)
    limits = process.rlimit(resource.RLIMIT_NOFILE)
    process.rlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
    stream.wait(Troubles, lambda event: "open files" in str(event))
    renamed.rename("meanwhile")
    (bridge.data / "documents/sign.json").write_text("{}")
    stream.wait(Document, lambda found: found.problem, name="sign")  # so the rename was missed as well
    process.rlimit(resource.RLIMIT_NOFILE, limits)
    stream.wait(Registered, lambda event: b"meanwhile" in event.data, alive=True)
    stream.wait(Grew, lambda event: b"meanwhile" in event.tail)
    stream.wait(Document, name="sign", data=b"{}")
    assert all(event.alive for event in stream.events if isinstance(event, Registered)), quiet
