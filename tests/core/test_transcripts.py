"""From bytes to what a card needs, whatever the bytes are and however they arrive."""

import itertools
import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rig.records import Transcript
from rig.world import Board
from talkboard_core.kernel.effects import Post
from talkboard_core.transcripts import fold as folding
from talkboard_core.transcripts import words
from talkboard_core.transcripts.facts import NEEDLES
from talkboard_core.transcripts.fold import Fold, Splitter
from talkboard_core.transcripts.follow import Transcripts
from talkboard_wire.files import Grep, Read

MEGABYTE = 1024 * 1024


def folded(*pieces):
    fold, splitter = Fold(), Splitter()
    for piece in pieces:
        for offset, line in splitter.feed(piece):
            fold.append(offset, line)
    return fold


def eventful():
    clock = itertools.count(1_800_000_000_000).__next__
    alice, bob = Transcript("alice", clock=clock), Transcript("bob", pid=8, clock=clock)
    alice.title("Mine é")
    alice.prompt("half an emoji \ud83d, a separator \u2028 and a whole one 😀")
    alice.write(b'{"type":"user","message":{"cont\n')
    alice.notice(alice.send(bob, "hello"), bob, "held")
    alice.send("nobody", "lost", failure="No agent named 'nobody' is reachable.")
    alice.receive(bob.send(alice, "hi"), mid_turn=True)
    alice.meta("ai-title", aiTitle="Automatic")
    alice.reply("Done.")
    alice.tool("Bash", command="make")
    return alice.take()


EVENTFUL = eventful()


def pad(chat, size):
    for _ in range(size // 100_000):
        chat.result(chat.tool("Read", file_path="/x"), "x" * 100_000)


@given(st.lists(st.integers(0, len(EVENTFUL)), max_size=6).map(sorted))
def test_cutting_at_any_bytes_gives_the_same_result(cuts):
    pieces = [EVENTFUL[start:end] for start, end in itertools.pairwise([0, *cuts, len(EVENTFUL)])]
    assert folded(*pieces) == folded(EVENTFUL)


@given(st.randoms(use_true_random=False))
@settings(max_examples=20)
def test_history_gives_the_same_facts_in_any_order_from_matching_lines_alone(random):
    fold, whole = Fold(), folded(EVENTFUL)
    needles = fold.facts.needles_before(len(EVENTFUL))
    lines = [(o, line) for o, line in Splitter().feed(EVENTFUL) if any(needle in line for needle in needles)]
    random.shuffle(lines)
    for offset, line in lines:
        fold.backfill(offset, line)
    assert (fold.mail, fold.facts.latest) == (whole.mail, whole.facts.latest)
    assert fold.facts.title == whole.facts.title == "Mine é"


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "kind", "to"]), inner)
    ),
    max_leaves=4,
)


@given(st.data())
@settings(max_examples=300)
def test_a_field_of_any_shape_costs_no_more_than_its_record(data):
    record = json.loads(data.draw(st.sampled_from([x for x in EVENTFUL.split(b"\n") if x.endswith(b"}")])))
    node = record
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.booleans())):
            break
        node = node[key]
    node[key] = data.draw(json_values)
    assert folded(json.dumps(record).encode() + b"\n", EVENTFUL).now.calls


@pytest.mark.parametrize(
    "line", [b"", b"[]", b"7", b"\xff\xfe", b"[" * 5000, b'{"a":' * 3000, b'{"type":"new-kind"}']
)
def test_a_line_that_is_no_record_is_skipped(line):
    assert folded(line + b"\n", EVENTFUL).facts.title == "Mine é"


def test_odd_text_survives():
    assert folded(EVENTFUL).facts.first_prompt.value == "half an emoji \ufffd, a separator and a whole one 😀"


def test_a_step_cannot_be_made_to_read_as_another():
    assert (
        words.step("Bash", {"command": "touch \x1b[2K\u202etxt.exe\x08"}) == "Bash touch \ufffdtxt.exe\ufffd"
    )


def test_a_bom_and_crlf_change_nothing():
    fold = folded(b"\xef\xbb\xbf" + EVENTFUL.replace(b"\n", b"\r\n"))
    assert (fold.facts.title, len(fold.mail.sends), len(fold.mail.receipts)) == ("Mine é", 2, 1)


def test_a_field_that_changed_its_type_is_dropped_alone():
    assert folded(b'{"type":"custom-title","customTitle":"Kept","origin":7}\n').facts.title == "Kept"


def test_a_line_past_the_cap_is_skipped(monkeypatch):
    monkeypatch.setattr(folding, "LINE_BYTES", 10)
    splitter = Splitter()
    assert [line for piece in (b"a\n" + b"x" * 8, b"x" * 8, b"x\nb\n") for line in splitter.feed(piece)] == [
        (0, b"a"),
        (20, b"b"),
    ]


@pytest.mark.parametrize(
    ("model", "label"),
    [
        ("claude-sonnet-4-5-20250929", "Sonnet 4.5"),
        ("claude-opus-4-20250514", "Opus 4"),
        ("claude-3-5-haiku-20241022", "Haiku 3.5"),
        ("us.anthropic.claude-opus-5-6[1m]", "Opus 5.6"),
        ("local-model", "local-model"),
    ],
)
def test_model_labels(model, label):
    assert words.model_label(model) == label


def test_a_large_file_is_never_read_whole_and_an_old_title_wins(world):
    chat = world.chat("derived", titled=False, nameSource="derived")
    chat.prompt("Start")
    chat.meta("custom-title", customTitle="Set long ago")
    pad(chat, 6 * MEGABYTE)
    chat.meta("ai-title", aiTitle="Automatic")
    chat.reply("Done.")
    view = Board(world.browser())
    assert (view.titles, view.card(chat)["chat"]["detail"]) == (["Automatic"], "Done.")
    world.wait(1)
    assert view.titles == ["Set long ago"]
    assert not [call for call in world.calls if isinstance(call, Read)]

    world.wait(5)
    view.browser.close()
    world.calls.clear()
    chat.reply("More.")
    again = Board(world.browser(view.browser.cache))
    assert (again.titles, again.card(chat)["chat"]["detail"]) == (["Set long ago"], "More.")


def test_a_turn_that_goes_on_is_read_further_back_than_one_that_ended(world):
    chat = world.chat("alice", status="busy")
    chat.prompt("Start")
    pad(chat, MEGABYTE)
    todo = {"content": "Mend it", "activeForm": "Mending it", "status": "in_progress"}
    chat.result(chat.tool("TodoWrite", todos=[todo]), "ok")
    pad(chat, 100_000)
    chat.tool("Bash", command="make")
    view = Board(world.browser())
    assert view.titles == ["alice"]
    assert view.browser.core[Transcripts].peek(chat.session_id).now.task == "Mending it"


def test_a_checkpoint_spares_the_search_of_history(world):
    chat = world.chat("alice")
    chat.prompt("Start")
    pad(chat, MEGABYTE)
    view = Board(world.browser())
    world.wait(5)
    view.browser.close()
    world.calls.clear()
    assert Board(world.browser(view.browser.cache)).titles == ["alice"]
    assert not [call for call in world.calls if isinstance(call, Grep) and NEEDLES[0] in call.needles]


def test_a_huge_last_line_and_a_huge_first_prompt(world):
    chat = world.chat("derived", titled=False, nameSource="derived")
    chat.prompt("Look at this " + "x" * 3 * MEGABYTE)
    chat.result(chat.tool("Read", file_path="/x"), "y" * 3 * MEGABYTE)
    card = Board(world.browser()).card(chat)
    assert card["title"].startswith("Look at this") and card["chat"]["model"]


def test_a_half_written_line_waits_for_its_end(world, view):
    chat = world.chat("derived", titled=False, nameSource="derived")
    chat.write(b'{"type":"custom-title","customTitle":"Caf\xc3')
    assert view.titles == ["derived"]
    chat.write(b'\xa9"}\n')
    assert view.titles == ["Café"]


@pytest.mark.parametrize("away", [False, True])
@pytest.mark.parametrize("same_identity", [False, True])
def test_a_replaced_file_is_read_afresh(world, view, away, same_identity):
    chat = world.chat("derived", titled=False, nameSource="derived")
    chat.meta("custom-title", customTitle="Before")
    assert view.titles == ["Before"]
    identities = dict(world.identities)
    if away:
        world.stop()
    title = b"After" if same_identity and not away else b"After, and longer" * 9
    world.write(chat.session_id, b'{"type":"ai-title","aiTitle":"%s"}\n' % title, replace=True)
    if same_identity:
        world.identities = identities
    world.start()
    assert view.titles == [title.decode()]


def test_a_moved_file_is_followed(world, view):
    chat = world.chat("alice")
    view.card(chat)
    world.move(chat.session_id, "c0/projects/worktree/moved.jsonl")
    chat.reply("From the worktree.")
    assert view.card(chat)["chat"]["detail"] == "From the worktree."


def test_a_summary_is_a_title_only_if_it_points_into_the_file(world, view):
    chat = world.chat("derived", titled=False, nameSource="derived")
    chat.meta("summary", summary="Of another chat", leafUuid="elsewhere")
    leaf = chat.prompt("<ide_opened_file>a.py</ide_opened_file>Fix the build")
    assert view.titles == ["Fix the build"]
    chat.meta("summary", summary="Of this chat", leafUuid=leaf)
    assert view.titles == ["Of this chat"]


@pytest.mark.parametrize("order", list(itertools.permutations(["held", "approved", "dropped"])))
def test_the_last_word_on_a_message_wins_in_any_order_of_search(order):
    alice, bob = Transcript("alice"), Transcript("bob", pid=8)
    message = alice.send(bob, "text")
    for outcome in order:
        alice.notice(message, bob, outcome)
    assert folded(alice.take()).mail.verdicts == {message.msg_id: "dropped"}


def test_two_searches_run_at_once_and_one_can_pass_those_that_wait(world):
    core = world.browser().core
    for name in "abcde":
        core.spawn(core[Transcripts].scan(Grep(name, 0, 10**6, []), first=name == "e"))
    started = []
    running = [effect for effect in core.effects() if isinstance(effect, Post)]
    while running:
        assert len(running) <= 2
        post = running.pop(0)
        started.append(msgspec.msgpack.decode(post.body, type=Grep).path)
        core.replied(post.id, 422, b"A search that fails gives its turn back too.")
        running += [effect for effect in core.effects() if isinstance(effect, Post)]
    assert "".join(started) == "abecd"
