"""Searching messages, and finding ended chats."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.records import Message
from rig.world import Board
from talkboard_core.search import extract
from talkboard_core.search.segments import Said, Segment
from talkboard_core.search.text import excerpt, fold, words_of
from talkboard_wire.files import FileStat, Grep, ListTranscripts


def texts(view, query, **args):
    hits = view.see("search_messages", query=query, **args)["hits"]
    return ["".join(piece["text"] for piece in hit["excerpt"]) for hit in hits]


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("STRASSE", "Maße der Straße hier", ["Straße"]),
        ("οδοσ", "Η ΟΔΟΣ", ["ΟΔΟΣ"]),
        ("istanbul", "in İSTANBUL", ["İSTANBUL"]),
        ("ПРИВЕТ", "ну привет", ["привет"]),
        ("café", "le CAFE\u0301 noir", ["CAFE\u0301"]),
        ("数据", "迁移数据库", ["数据"]),
        (' b  "A  c" ', "a c, a b", ["a c", "b"]),
        ("a.*(", "x a.*( y", ["a.*("]),
    ],
)
def test_case_is_ignored_in_any_script(query, text, marked):
    assert [piece.text for piece in excerpt(text, words_of(query)) if piece.found] == marked


@given(st.lists(st.text("aAbßSİ é", max_size=8), min_size=1), st.text("aAbsi é", min_size=1, max_size=4))
def test_a_segment_finds_what_a_plain_loop_does(lines, query):
    if words := words_of(query):
        segment = Segment.of([Said(0, 0, "", line) for line in lines])
        expected = [at for at, line in enumerate(lines) if all(word in fold(line) for word in words)]
        assert list(segment.matches([word.encode() for word in words])) == expected[::-1]


def test_what_was_said_is_found_newest_first_and_leads_to_its_message(world):
    alice, bob, view = world.chat("alice"), world.chat("bob"), Board(world.browser())
    alice.prompt("Needle one")
    alice.result(alice.tool("Bash", command="needle"), "needle in a tool")
    before = alice.leaf
    alice.prompt("needle, rewound")
    alice.leaf = before
    alice.prompt("something else")
    bob.receive(Message("NEEDLE\ntwo", name="alice"))
    view.see()
    alice.clear()
    alice.reply("needle three")
    view.see()
    world.wait(11)
    assert texts(view, "needle") == ["needle three", "NEEDLE two", "Needle one"]
    assert view.see("search_messages", query="needle", limit=2)["more"]
    [hit] = view.see("search_messages", query="one needle")["hits"]
    assert (hit["card"], hit["who"]) == (view.card(alice)["id"], "You")
    log = view.browser.see("chat_log", session=alice.session_id, around=hit["entry"])
    assert [entry["text"] for entry in log["entries"] if entry["id"] == log["anchor"]] == ["Needle one"]

    assert view.see("search_coverage") == {"percent": 100, "trimmed": []}
    bob.reply("needle four")
    world.wait(1)
    assert texts(view, "needle")[0] == "needle four"


def long_chat(world):
    chat = world.chat("alice")
    for number in range(300):
        chat.reply(f"word{number:03} " + "filler " * 200)
    return chat


def test_the_extract_is_kept_and_is_rebuilt_if_it_or_the_file_has_changed(world):
    chat, view = long_chat(world), Board(world.browser())
    cache = view.browser.cache

    def reopened():
        world.browsers[-1].close()
        world.calls.clear()
        return Board(world.browser(cache))

    assert len(texts(view, "word000")) == 1
    assert len(texts(reopened(), "word000")) == 1
    assert not [call for call in world.calls if isinstance(call, Grep) and call.needles == extract.NEEDLES]
    del cache[f"search/1/{chat.session_id}/0"]
    assert len(texts(reopened(), "word000")) == 1
    world.write(chat.session_id, b"", replace=True)
    chat.reply("other " * 200_000)
    assert texts(reopened(), "word000") == []


def test_past_its_bound_it_drops_the_oldest_and_says_so(world, monkeypatch):
    monkeypatch.setattr(extract, "KEPT_BYTES", 200_000)
    long_chat(world)
    view = Board(world.browser())
    assert (len(texts(view, "word000")), len(texts(view, "word299"))) == (0, 1)
    assert view.see("search_coverage")["trimmed"] == ["alice"]
    assert sum(len(data) for key, data in view.browser.cache.items() if key.startswith("search/")) < 200_000


def test_it_says_how_much_it_has_yet_to_read(world):
    long_chat(world)
    view, grep = Board(world.browser()), world.answers[Grep]
    world.answers[Grep] = lambda call: grep(call) if call.needles != extract.NEEDLES else world._file("none")
    assert view.see("search_coverage")["percent"] == 0
    world.answers[Grep] = grep
    world.wait(3)
    assert view.see("search_coverage")["percent"] == 100


def test_an_ended_chat_of_this_folder_is_found_and_put_back(world):
    world.answers[ListTranscripts] = lambda call: [FileStat(p, len(d), 1) for p, d in world.files.items()]
    old, elsewhere, running = (
        world.chat("Été"),
        world.chat("été", cwd="/home/user/project-2"),
        world.chat("été"),
    )
    for chat in old, elsewhere, running:
        chat.prompt("migrate the schema")
    old.close()
    elsewhere.close()
    world.journal.clear()
    view = Board(world.browser())
    assert [chat["session"] for chat in view.see("ended_chats", query="ÉTÉ schema")["chats"]] == [
        old.session_id
    ]
    view.do("add_chat", session=old.session_id)
    assert view.see("ended_chats", query="ÉTÉ schema") == {"chats": [], "complete": True}
