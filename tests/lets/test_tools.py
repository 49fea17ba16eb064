"""The tools that talk with windows, through a real engine."""

import json
import signal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rig.lets import Engine, Window, eventually, write_unique
from talkboard_lets.data import MIB
from talkboard_lets.tools import describe

TOOLS = "open listen send say query state uniques sessions entity plan store run"
SCHEMAS = describe()


def test_the_tool_list_is_complete_and_short(lets):
    listed = lets.request("tools/list").result(60)["tools"]
    assert [tool["name"] for tool in listed] == TOOLS.split()
    assert len(json.dumps(listed)) < 7000
    assert listed[0]["inputSchema"]["properties"]["windowId"] == {"type": "string"}
    assert lets.request("tools/call", {"name": "nothing"}).result(60)["isError"]
    assert "wait_ms" in lets.call("listen", wait_ms="soon")["error"]
    assert "events" in lets.call("listen", wait_ms="0", types=None, unheard_of=1)


def test_open_explains_itself(lets, new_window):
    window = new_window({"G.md": "\ufeffBe kind.\r\n"}, guide="G.md", events={"demo.x": {"summary": "An x"}})
    assert window.opened["guide"] == "Be kind.\n" and window.opened["summary"]["events"] == ["demo.x — An x"]
    assert lets.call("uniques", action="info", name=window.unique)["guide"] == "Be kind.\n"
    again = lets.call("open", unique=window.unique, windowId=window.id, launch="system", brief=False)
    assert again["url"] == window.opened["url"] == lets.launched_url() and "guide" not in again
    assert "belongs to" in lets.call("open", unique=new_window().unique, windowId=window.id)["error"]
    assert window.unique in lets.call("open", unique="nobody")["available"]
    write_unique(lets.uniques, "broken", version="one")
    assert lets.call("open", unique="broken")["problems"] == ["version must be like 1.0.0"]
    assert not next(row for row in lets.call("uniques") if row["name"] == "broken")["ok"]


def test_queued_commands_come_first_unless_they_expired(lets, window):
    commands = [{"type": "demo.stale", "ttl": 1}, {"type": "demo.kept"}, {"type": "Bad"}]
    results = lets.call("send", commands=commands, to=window.id, ack=True)["results"]
    assert results[1] == {"id": results[1]["id"], "delivered": [], "queued": [window.id], "ack": None}
    assert results[2] == {"type": "Bad", "error": "bad type"}
    assert lets.call("listen", wait_ms=5, types=["demo.never"])["timedOut"]
    with window.stream() as take:
        first = [take() for _ in range(4)]
        assert [each["type"] for each in first] == [
            "demo.kept",
            "lip.hello",
            "entity.persona",
            "session.listening",
        ]
        assert "to" not in first[0] and first[1]["data"]["hostVersion"] == "0.7.0" and first[3]["data"]["on"]
    nowhere = lets.call("send", commands=[{"type": "demo.x"}], to="nobody")
    assert nowhere["results"][0]["queued"] == [] and nowhere["dropped"]["expired"] == 1


def test_an_ack_comes_back_to_send_and_stays_out_of_the_ring(lets, window, new_window):
    with window.stream() as take:
        sending = lets.start(
            "send", commands=[{"type": "demo.do", "ack": True}], to=f"unique:{window.unique}"
        )
        command = take("demo.do")
        new_window().emit("lip.ack", {"ok": True, "by": "stranger"}, re=command["id"])
        window.emit("lip.pong")
        window.emit("lip.ack", {"ok": False, "error": "no"}, re=command["id"])
        assert sending.result(60)["results"][0]["ack"] == {"ok": False, "error": "no"}
    (left,) = lets.call("listen", types=["lip.*"])["events"]
    assert left["data"]["by"] == "stranger"


def test_say_speaks_in_both_places(lets, window):
    with window.stream() as take:
        take("session.listening")
        lets.call("say", text="x" * 300, via="both", mood="happy", to=window.id, stream_id="s", done=False)
        mood, _, chat, bubble = (
            take(kind) for kind in ("entity.mood", "chat.open", "chat.say", "entity.say")
        )
    assert mood["data"] == {"mood": "happy"} and len(bubble["data"]["text"]) == 280
    assert (chat["re"], chat["data"]) == ("s", {"text": "x" * 300, "done": False})


def test_a_filtered_listen_waits_for_a_match_and_leaves_the_rest(lets, window):
    waiting = lets.start("listen", types=["demo.wanted"], wait_ms=60_000)
    window.emit("demo.other")
    window.emit("demo.wanted")
    assert [event["t"] for event in waiting.result(60)["events"]] == ["demo.wanted"]
    drained = lets.as_host("GET", "/lip/drain").json()["events"]
    assert [event["type"] for event in drained if event["from"].endswith(window.id)] == ["demo.other"]


def test_a_cancelled_listen_takes_nothing(lets, window):
    waiting = lets.start("listen", types=["demo.late"], wait_ms=60_000)
    lets.call("state", what="windows")
    lets.notify("notifications/cancelled", {"requestId": waiting.id})
    lets.call("state", what="windows")
    window.emit("demo.late")
    assert lets.event("demo.late")


def test_overflow_is_reported(lets, window):
    window.request(
        "POST", "/lip/event", json=[{"lip": 1, "dir": "up", "type": "demo.n", "data": n} for n in range(2005)]
    )
    heard = lets.call("listen", max=999)
    assert heard["lost"] >= 5 and heard["events"][0]["data"] >= 5 and len(heard["events"]) == 200


def test_query_takes_its_own_reply(lets, window, new_window):
    assert lets.call("query", type="demo.early", to=window.id) == {
        "error": "no connected window",
        "queued": [window.id],
    }

    def reply(data, **fields):
        return {"lip": 1, "dir": "up", "type": "demo.answer", "data": data, **fields}

    with window.stream() as take:
        asking = lets.start("query", type="demo.ask", reply="demo.answer", to=window.id, timeout_ms=60_000)
        replies = [
            reply("stale", re="cm_other"),
            reply("unprompted"),
            reply("mine", re=take("demo.ask")["id"]),
        ]
        window.request("POST", "/lip/event", json=replies)
        assert asking.result(60)["reply"]["data"] == "mine"
        assert '"mine"' not in lets.as_host("GET", "/lip/drain").text
        assert len(lets.call("listen", types=["demo.answer"])["events"]) == 3

        asking = lets.start("query", type="demo.answer", to=window.id, timeout_ms=60_000)
        take("demo.answer")
        new_window().request("POST", "/lip/event", json=reply("stranger"))
        window.request("POST", "/lip/event", json=[reply("stale", re="cm_other"), reply("no re")])
        assert asking.result(60)["reply"]["data"] == "no re"
        assert lets.call("query", type="demo.mute", to=window.id, timeout_ms=1)["replyType"] == "demo.mute"


def test_a_handoff_is_saved_labelled_and_resumed(lets, window):
    with window.stream() as take:
        window.emit("demo.snapshot", {"title": "Draft"})
        window.emit("demo.export", {"title": "Plan", "big": "x" * (MIB + 9), "session": "forged"})
        assert take("session.close")["data"]["reason"] == "handoff"
    snapshot, export = lets.event("demo.snapshot")["data"], lets.event("demo.export")["data"]
    saved = snapshot["session"]["id"]
    assert next(iter(export.items())) == (
        "session",
        {"id": saved, "handoff": True, "saved": True, "summary": "Plan"},
    )
    assert (
        lets.call("sessions", action="label", unique=window.unique, id=saved, label="Mine")["label"] == "Mine"
    )

    resumed = lets.window(window.unique, resume=saved[:15])
    assert (resumed.opened["resumed"]["label"], resumed.opened["resumed"]["restore"]) == ("Mine", "demo.load")
    with resumed.stream() as take:
        assert take()["data"] == export | {"session": {"id": saved, "resumed": True}}
    resumed.emit("demo.snapshot", {"title": "Later"})
    (record,) = lets.call("sessions", action="list", unique=window.unique)
    assert (record["id"], record["label"], record["summary"], "data" in record) == (
        saved,
        "Mine",
        "Later",
        False,
    )
    assert lets.call("sessions", action="get", unique=window.unique)["data"] == {"title": "Later"}
    assert "error" in lets.call("sessions", action="remove", unique=window.unique, id="../../entity/persona")
    assert lets.call("sessions", action="remove", unique=window.unique, id=saved) == {"removed": True}
    assert "no saved session" in lets.call("open", unique=window.unique, resume="last")["resumed"]["error"]


def test_a_window_stays_when_told_to_or_when_its_work_was_not_saved(lets, window):
    with window.stream() as take:
        window.emit("demo.export", {"big": "x" * 2 * MIB})
        assert lets.event("demo.export")["data"]["session"]["saved"] is False
        (lets.home / "config.json").write_text('\ufeff{"handoff": "stay"}')
        window.emit("demo.export", {"a": 1})
        assert lets.event("demo.export")["data"]["session"]["handoff"] is False
        lets.call("send", commands=[{"type": "demo.end"}], to=window.id)
        kinds = list(iter(lambda: take()["type"], "demo.end"))
    assert "ui.toast" in kinds and "session.close" not in kinds


def test_forty_sessions_are_kept_and_last_prefers_this_project(lets, window):
    folder = lets.home / "sessions" / window.unique
    window.emit("demo.snapshot", {"title": "Here"})
    (folder / "junk.json").write_text("{oops")
    (folder / "elsewhere.json").write_text(json.dumps({"at": 2**50, "project": "/elsewhere", "data": {}}))
    for number in range(45):
        (folder / f"old{number}.json").write_text(json.dumps({"at": number, "data": {}}))
    window.emit("demo.snapshot", {"title": "Here"})
    assert (
        len(lets.call("sessions", unique=window.unique, limit=99)) == 40
        and not (folder / "old0.json").exists()
    )
    assert lets.call("sessions", action="get", unique=window.unique, id="last")["summary"] == "Here"


@pytest.mark.parametrize("ending", ["input closed", "terminated"])
def test_the_board_can_follow_an_engine_from_start_to_end(tmp_path, ending):
    """An engine with nothing to show opens no port. One with saved sessions can be woken to resume them."""
    write_unique(tmp_path / "lets/uniques", "demo")
    if ending == "terminated":
        (tmp_path / "lets/sessions/demo").mkdir(parents=True)
        record = {"at": 1, "label": "Old", "project": str(tmp_path / "project"), "data": {"private": 1}}
        (tmp_path / "lets/sessions/demo/se_1.json").write_text(json.dumps(record))
    with Engine(tmp_path, {"CLAUDE_CODE_SESSION_ID": "chat-1"}) as engine:
        status = eventually(engine.status, "the status file")
        assert (status["version"], status["sessionId"], status["windows"]) == (1, "chat-1", [])
        if ending == "terminated":
            assert [(row["id"], row["label"]) for row in status["saved"]] == [("se_1", "Old")]
            url = engine.command("resume", engine.pid, "demo", "se_1").stdout.strip()
            window = Window(engine.http, {"url": url})
            with window.stream() as take:
                assert take("demo.load")["data"]["private"] == 1
            assert engine.command("show", engine.pid, window.id).stdout.strip() == url
            assert "closed" in engine.command("show", engine.pid, "nobody").stderr
        else:
            assert not (engine.home / "run").exists()
            window = engine.window("demo")
        window.emit("demo.snapshot", {"private": 2})
        engine.call("plan", tasks=[{"id": "a"}, {"id": "b", "depends": ["a"]}])
        status = eventually(lambda: engine.status()["plan"] and engine.status(), "the plan")
        assert (status["windows"][0]["title"], status["windows"][0]["unread"]) == ("Demo", 1)
        assert (
            status["plan"]["tasks"]["b"]["depends"] == ["a"] and status["saved"][0]["sessionId"] == "chat-1"
        )
        host_token = json.loads((engine.home / f"run/host-{engine.pid}.json").read_text())["token"]
        assert not any(secret in json.dumps(status) for secret in (window.token, host_token, "private"))
        engine.event("demo.snapshot")
        eventually(lambda: engine.status()["windows"][0]["unread"] == 0, "the event to count as read")
        engine.start("listen", wait_ms=100_000, types=["demo.never"])
        if ending == "terminated":
            engine.process.send_signal(signal.SIGTERM)
            engine.process.wait(60)
    assert engine.process.returncode == 0
    assert [*engine.home.glob("run/*"), *engine.home.glob("status/*")] == []


@pytest.fixture(scope="module")
def own_engine(tmp_path_factory):
    with Engine(tmp_path_factory.mktemp("fuzzed")) as engine:
        write_unique(engine.uniques, "last")
        yield engine


odd_words = st.sampled_from(["", " ", "..", "../x", "a\0b", "*", "[", "é" * 300, "last", "demo.x", "-x"])
odd_values = odd_words | st.sampled_from([None, True, -1, 0, 10**30, 0.5, [], {}, [{}], [""], {"a": "b"}])


@settings(max_examples=400)
@given(st.data())
def test_no_arguments_make_a_tool_crash(own_engine, data):
    """`call` fails on a result marked isError. The tools that start programs have tests of their own."""
    tool = data.draw(st.sampled_from([tool for tool in SCHEMAS if tool["name"] not in ("run", "store")]))
    fields = {
        name: st.sampled_from(field["enum"])
        if "enum" in field
        else odd_words
        if field.get("type") == "string"
        else odd_values
        for name, field in tool["inputSchema"]["properties"].items()
        if name not in ("wait_ms", "timeout_ms")
    }
    needed = {
        name: fields.pop(name) for name in (*tool["inputSchema"]["required"], "action") if name in fields
    }
    assert (
        own_engine.call(tool["name"], **data.draw(st.fixed_dictionaries(needed, optional=fields))) is not None
    )
