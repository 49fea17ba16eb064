"""Tokens are counted once, by a reply's last record, however the files are cut, copied or cached."""

import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.records import Transcript, dumps, stamp
from rig.world import Board
from talkboard_core.spend import book, replies
from talkboard_core.teams.briefs import seats_of
from talkboard_core.teams.document import Seat, Team, Teams
from talkboard_core.teams.shapes import MemberSpec, TeamSpec
from talkboard_wire.files import FileStat, Grep, ListTranscripts, Read, SideFiles
from talkboard_wire.mod import ModChat, ModReport


def record(world, id, output, **fields):
    usage = {"input_tokens": 1, "cache_creation_input_tokens": 2, "cache_read_input_tokens": 3}
    message = {
        "id": id,
        "model": "claude-opus-5-6",
        "content": [],
        "usage": usage | {"output_tokens": output},
    }
    return dumps({"type": "assistant", "message": message, "timestamp": stamp(world.now), **fields}) + b"\n"


def subagent(world, session, name, data):
    path = f"c0/projects/p/{session}/subagents/{name}"
    world.files.setdefault(path, bytearray()).extend(data)
    world.publish(path, SideFiles(session, [FileStat(path, len(world.files[path]), world.now)]))


def counted(view, topic="board_spend", **args):
    view.see(topic, **args)
    view.browser.world.wait(1)
    return view.see(topic, **args)


def output(view):
    total = counted(view)["total"]
    assert total["counted"] is None
    return total["tokens"]["output"]


@pytest.fixture
def small_slices(monkeypatch):
    for name, size in {"FIRST_SLICE": 300, "SLICE": 1000, "ANSWER": 400}.items():
        monkeypatch.setattr(book, name, size)


def test_the_sample_set_gives_288231_output_tokens(shared, world, view):
    files = sorted((shared / "transcripts").rglob("*.jsonl"))
    beside, sessions = [], {}
    for file in files:
        if not file.name.startswith("agent-"):
            chat = world.chat("chat", titled=False)
            if file.stem != "transcript":
                chat.session_id = file.stem
                chat.close(), chat.resume()
            chat.write(file.read_bytes())
            sessions |= dict.fromkeys((file.with_suffix(""), file.parents[2]), chat.session_id)
    for file in files:
        if file.parent.name == "subagents":
            subagent(world, sessions[file.parents[1]], file.name, file.read_bytes())
        elif file.name.startswith("agent-"):
            world.files[path := f"c0/projects/p/{file.name}"] = file.read_bytes()
            beside.append(FileStat(path, file.stat().st_size, 0))
    world.answers[ListTranscripts] = lambda call: beside
    assert len(files) == 87
    assert output(view) == 288_231


def test_the_last_record_of_a_reply_counts_and_subagents_are_included(world, view, small_slices):
    chat = world.chat("alice")
    for number in range(20):
        chat.write(b"".join(record(world, f"m{number}", tokens) for tokens in (1, 30, 10)))
    subagent(world, chat.session_id, "agent-a.jsonl", record(world, "s", 5, isSidechain=True))
    assert counted(view)["total"]["tokens"] == {
        "input": 21,
        "cache_write": 42,
        "cache_read": 63,
        "output": 205,
    }

    chat.write(record(world, "m19", 110))
    whole = record(world, "t", 7, isSidechain=True)
    subagent(world, chat.session_id, "agent-a.jsonl", whole[:50])
    assert output(view) == 305
    subagent(world, chat.session_id, "agent-a.jsonl", whole[50:] + b'{"usage": damaged\n')
    assert output(view) == 312


def test_a_fork_shares_its_history_and_the_board_counts_that_once(world, view):
    original, fork = world.chat("original"), world.chat("fork")
    original.write(record(world, "shared", 100) + record(world, "a", 2))
    world.wait(7200)
    fork.write(record(world, "shared", 100) + record(world, "b", 1))
    spend = counted(view)
    assert [(row["title"], row["spent"]["tokens"]["output"]) for row in spend["cards"]] == [
        ("original", 102),
        ("fork", 101),
    ]
    assert output(view) == 103
    assert sum(bar["output"] for bar in view.see("spend_chart", card=None, hours=None, zone=0)["bars"]) == 103
    view.do("remove_card", card=view.card(original)["id"], tell=False)
    assert output(view) == 101


def test_a_team_adds_up_its_members(world, view):
    master, member, outsider = map(world.chat, ("master", "member", "outsider"))
    for chat, tokens in ((master, 1), (member, 20), (outsider, 300)):
        chat.reply("done", output=tokens)
    spec = TeamSpec("Shop", "goal", master.cwd, [MemberSpec("tester", "test")])
    seats = {
        seat: Seat(chat.name, 0, 0, "plan", chat.session_id)
        for seat, chat in zip(seats_of(spec), (master, member), strict=True)
    }
    world.store("teams", msgspec.json.encode(Teams({"t": Team(view.id, spec, seats, world.now)})))
    [team] = counted(view)["teams"]
    assert (team["title"], team["spent"]["tokens"]["output"], output(view)) == ("Shop", 21, 321)


def test_a_chat_keeps_what_it_spent_before_a_clear(world, view):
    chat = world.chat("alice")
    chat.reply("one", output=10)
    world.settle()
    chat.clear()
    chat.reply("two", output=5)
    assert output(view) == 15


def test_a_total_says_so_until_it_is_whole(world, view, small_slices):
    chat = world.chat("alice")
    chat.write(b"".join(record(world, f"m{number}", 1) for number in range(40)))
    seen, grep = [], world.answers[Grep]
    key = json.dumps(["board_spend", {"board": view.id}])

    def slowly(call):
        seen.append(json.dumps(view.browser.values.get(key)))
        world.now += 400
        return grep(call)

    world.answers[Grep] = slowly
    assert output(view) == 40
    totals = [spend["total"] for spend in map(json.loads, seen) if spend and spend["cards"]]
    assert any(0 < total["tokens"]["output"] < 40 for total in totals)
    assert all(total["counted"] is not None for total in totals)


def test_old_history_is_read_only_when_totals_are_asked_for(world, view, small_slices):
    chat = world.chat("alice")
    chat.write(b"".join(record(world, f"m{number}", 1) for number in range(100)))
    world.wait(7200)
    world.calls.clear()
    assert counted(view, "context_gauges")
    assert sum(call.end - call.start for call in world.calls if isinstance(call, Grep)) < 2000
    assert output(view) == 100
    world.wait(60)
    assert view.browser.wake_at is None  # and nothing runs while the board is idle


@pytest.mark.parametrize("meanwhile", ["nothing", "a page is evicted", "the file is replaced"])
def test_a_checkpoint_is_used_only_while_it_is_whole_and_fits(world, view, meanwhile):
    chat = world.chat("alice")
    chat.write(b"".join(record(world, f"m{number}", 1) for number in range(1500)))
    assert output(view) == 1500
    world.wait(10)
    view.browser.close()
    cache, size, expected = view.browser.cache, len(world.files[world.paths[chat.session_id]]), 1509
    if meanwhile == "a page is evicted":
        del cache[f"spend/1/{chat.session_id}/0"]
    elif meanwhile == "the file is replaced":
        world.write(chat.session_id, b"".join(record(world, f"n{n}", 2) for n in range(1600)), replace=True)
        expected = 3209
    chat.write(record(world, "new", 9))
    world.calls.clear()
    assert output(Board(world.browser(cache))) == expected
    starts = [call.start for call in world.calls if isinstance(call, Grep) and b'"usage"' in call.needles]
    assert min(starts) == (size if meanwhile == "nothing" else 0)


def test_counting_goes_on_after_the_bridge_was_away_and_anew_after_a_replacement(world, view):
    chat = world.chat("alice")
    chat.reply("one", output=10)
    assert output(view) == 10
    world.stop()
    chat.reply("two", output=5)
    world.start()
    assert output(view) == 15
    world.write(chat.session_id, record(world, "other", 3), replace=True)
    assert output(view) == 3


def test_money_is_shown_only_where_it_is_reported(world, view):
    alice, _ = world.chat("alice"), world.chat("bob")
    assert counted(view)["total"]["dollars"] is None
    world.publish("mod", ModChat(alice.session_id, ModReport(cost_usd=1.25)))
    total = counted(view)["total"]
    assert (total["dollars"], total["priced"], total["chats"]) == (1.25, 1, 2)


def test_the_chart_has_each_token_in_its_hour(world, view):
    chat = world.chat("alice")
    first = world.now
    chat.reply("one", output=10)
    world.wait(30 * 3600)
    chat.reply("two", output=5)
    chart = counted(view, "spend_chart", card=None, hours=None, zone=330)
    assert chart["step"] == 3_600_000 and chart["start"] % 3_600_000 == 1_800_000
    filled = {index: bar["output"] for index, bar in enumerate(chart["bars"]) if bar["output"]}
    assert filled == {(first - chart["start"]) // 3_600_000: 10, len(chart["bars"]) - 1: 5}
    assert sum(bar["output"] for bar in view.see("spend_chart", card=None, hours=3, zone=0)["bars"]) == 5


def test_the_gauge_gives_a_share_only_of_a_known_window(world, view):
    chat = world.chat("alice")
    chat.model = "claude-sonnet-4-5-20250929"

    def gauge():
        found = counted(view, "context_gauges").get(view.card(chat)["id"])
        return found and tuple(found.values())

    assert gauge() is None
    chat.reply("one", tokens=50_000)
    side = Transcript(clock=world.stamp)
    side.reply("a subagent's context is its own", tokens=190_000)
    chat.write(side.take().replace(b'"isSidechain":false', b'"isSidechain":true'))
    assert gauge() == (50_000, None, False)
    chat.chain(type="attachment", attachment={"type": "model", "identity": {"modelId": chat.model}})
    chat.reply("two", tokens=170_000)
    assert gauge() == (170_000, 200_000, True)
    chat.reply("three", tokens=250_000)
    assert gauge() == (250_000, 1_000_000, False)
    chat.chain(type="system", subtype="compact_boundary", compactMetadata={"postTokens": 9000})
    assert gauge() == (9000, 1_000_000, False)
    world.publish("mod", ModChat(chat.session_id, ModReport(context_window=10_000)))
    assert gauge() == (9000, 10_000, True)
    chat.chain(type="system", subtype="compact_boundary", compactMetadata={})
    assert gauge() is None


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 6), st.integers(0, 2))), st.sets(st.integers(0, 3))
)
def test_any_set_of_files_counts_each_reply_once(records, chosen):
    claims = replies.Claims()
    files = [replies.Replies(claims) for _ in range(4)]
    # Whichever of a reply's records come first, each file ends up with its last.
    for file, reply, offset in [*records, *((file, reply, 2) for file, reply, _ in records)]:
        files[file].add(
            replies.Row(replies.key_of(str(reply)), offset, 0, (0, 0, 0, 10**reply * (offset + 1)))
        )
    for number in {0, 1, 2, 3} - chosen:
        files[number].close()
    total = sum(
        files[n].tally.total[3] - sum(t.total[3] for held, t in files[n].copies.items() if held & chosen)
        for n in chosen
    )
    assert total == sum(3 * 10**reply for reply in {reply for file, reply, _ in records if file in chosen})


@pytest.mark.parametrize(
    ("named", "window"),
    [
        ("claude-3-7-sonnet-20250219", 200_000),
        ("claude-opus-4-20250514", 200_000),
        ("claude-opus-4-6", 200_000),
        ("claude-opus-4-6[1m]", 1_000_000),
        ("claude-opus-4-7", 1_000_000),
        ("claude-sonnet-5", 1_000_000),
        ("some-other-model", None),
    ],
)
def test_the_window_of_a_named_model(world, view, named, window):
    chat = world.chat("alice")
    chat.model = named.removesuffix("[1m]")
    chat.chain(type="attachment", attachment={"type": "model", "identity": {"modelId": named}})
    chat.reply("one")
    assert [gauge["window"] for gauge in counted(view, "context_gauges").values()] == [window]


def test_nothing_ticks_while_the_totals_are_open_and_no_chat_writes(world, view):
    world.chat("alice").write(b"".join(record(world, f"m{number}", 1) for number in range(3000)))
    view.see("spend_chart", card=None, hours=None, zone=0)
    assert counted(view)["total"]["tokens"]["output"] == 3000
    world.wait(6)
    assert view.browser.wake_at is None


def test_the_checkpoints_of_all_cards_are_checked_in_one_call(world, view):
    for number in range(5):
        world.chat(f"chat-{number}").reply("one", output=number)
    assert output(view) == 10
    world.wait(10)
    view.browser.close()
    world.calls.clear()
    assert output(Board(world.browser(view.browser.cache))) == 10
    assert [len(call.ranges) for call in world.calls if isinstance(call, Read)] == [5]
