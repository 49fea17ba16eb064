"""Manifests, envelopes and JSON: anything may come in, and only a clear refusal or a safe value comes out."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.lets import write_unique
from talkboard_lets import manifest, registry, sessions
from talkboard_lets.bus import envelope
from talkboard_lets.data import Refusal, decode, encode

words = st.text(st.characters(), max_size=8) | st.sampled_from(
    ["demo", "demo.x", "a.html", "../a.html", "ui"]
)
keys = words | st.sampled_from(["summary", "schema", "exec", "export", "label"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
VALID = {
    "lip": 1,
    "name": "demo",
    "version": "1.0.0",
    "title": "Demo",
    "domains": ["demo"],
    "entry": "a.html",
}
FIELDS = [*VALID, "guide", "icon", "events", "commands", "session", "permissions", "capabilities", "native"]


@given(st.dictionaries(st.sampled_from(FIELDS), values, max_size=2))
def test_any_manifest_is_listed_and_a_valid_one_is_usable(tmp_path_factory, changes):
    folder = tmp_path_factory.getbasetemp() / "fuzzed"
    folder.mkdir(exist_ok=True)
    (folder / "a.html").touch()
    (folder / "unique.json").write_text(json.dumps(VALID | changes))
    unique = manifest.load(folder, "user")
    assert decode(encode(unique.row()))["ok"] == (not unique.problems)
    if not unique.problems:
        assert manifest.NAME.fullmatch(unique.name) and ".." not in unique.manifest["entry"]
        assert unique.summary()["name"] == unique.name and unique.guide() is None
        assert all(isinstance(text, str) for text in [*unique.languages, unique.session_type("export")])


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"lip": True}, "lip"),
        ({"name": "Demo"}, "name"),
        ({"name": "demo\n"}, "name"),
        ({"version": "1.0"}, "version"),
        ({"domains": ["chat"]}, "reserved"),
        ({"entry": "../a.html"}, "entry"),
        ({"entry": "/etc/a.html"}, "entry"),
        ({"events": {"other.thing": {"summary": "x"}}}, "other.thing"),
        ({"commands": {"demo.thing": {}}}, "summary"),
        ({"permissions": {"root": []}}, "permissions"),
        ({"session": {"save": "demo.x"}}, "session"),
    ],
)
def test_a_problem_names_its_cause(change, named):
    (problem,) = manifest.problems_of(VALID | change)
    assert named in problem


def test_validation_is_lenient(tmp_path):
    events = {"demo.Odd-Name": {"summary": "x", "schema": "missing.json", "extra": 1}}
    folder = write_unique(
        tmp_path, "demo", guide="no.md", icon="no.svg", engine=">=9", mine=[1], events=events
    )
    text = json.dumps(json.loads((folder / "unique.json").read_text()), indent=2)
    (folder / "unique.json").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    unique = manifest.load(folder.rename(tmp_path / "Another Näme"), "user")
    assert (unique.problems, unique.name, unique.manifest["mine"]) == ([], "demo", [1])


def test_a_guide_cannot_be_a_link_to_an_outside_file(tmp_path):
    folder = write_unique(tmp_path, "demo", guide="guide.md")
    (tmp_path / "private.md").write_text("private")
    (folder / "guide.md").symlink_to(tmp_path / "private.md")
    assert manifest.load(folder, "user").problems == ["guide leads outside the folder"]


def test_the_later_valid_source_wins_and_a_broken_one_is_listed(tmp_path, monkeypatch):
    home, project = tmp_path / "home", tmp_path / "project"
    monkeypatch.setattr(registry, "STATIC", tmp_path / "static")
    monkeypatch.setenv("LETS_UNIQUES_DIRS", f"{tmp_path / 'absent'}::{tmp_path / 'extra'}")
    places = ["static/uniques", "home/uniques", "extra", "project/.lets/uniques"]
    for source, place in zip(["bundled", "user", "extra", "project"], places, strict=True):
        folder = write_unique(tmp_path / place, "graph")
        assert registry.find(home, project, "graph").source == source
    (folder / "unique.json").write_text("{oops")
    winner, broken = registry.scan(home, project)
    assert (winner.source, broken.source, broken.name) == ("extra", "project", "graph")
    assert "line 1 column 2" in broken.problems[0]


@given(st.dictionaries(st.sampled_from(["id", "ts", "from", "type", "data", "re", "to", "lip"]), values))
def test_an_event_always_carries_its_real_sender(fields):
    try:
        event = envelope.from_page({"lip": 1, "dir": "up", "type": "demo.x"} | fields, "unique:demo#w", 7)
    except Refusal:
        assert {"lip", "type"} & fields.keys()
        return
    short = decode(encode(envelope.compact(event)))
    assert short["from"] == "demo#w" and short.keys() <= {"id", "t", "from", "ts", "data", "re"}
    assert isinstance(short["id"], str) and isinstance(short.get("re", ""), str)


@given(st.binary(max_size=30) | values.map(lambda value: json.dumps(value).encode()))
def test_whatever_is_decoded_can_be_encoded_again(raw):
    try:
        value = decode(raw)
    except ValueError:
        return
    assert json.dumps(json.loads(encode(value).decode())) == json.dumps(value)


@pytest.mark.parametrize("raw", [b"[NaN]", b"1e999", b"[" * 300 + b"]" * 300, b"[" * 9999], ids=range(4))
def test_json_that_a_browser_could_not_read_back_is_refused(raw):
    with pytest.raises(ValueError, match=r"finite|nested"):
        decode(raw)


@given(st.integers(0, 2**48), st.integers(1, 2**40))
def test_ids_sort_by_time(now, later):
    assert re.fullmatch(r"ev_[a-z0-9]{20}", envelope.new_id("ev", now))
    assert envelope.new_id("ev", now) < envelope.new_id("ev", now + later)


def test_a_summary_names_and_counts_what_a_session_holds():
    graph = {"nodes": [{"label": "Plan\nA"}, {"label": "B"}], "edges": []}
    assert sessions.summarize({"graph": graph}) == "Plan A, B (nodes: 2, edges: 0)"
    assert len(sessions.summarize({"items": [{"text": "x" * 500}] * 50})) == 240
