"""The companion's files."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from talkboard_lets import router
from talkboard_lets.companion import Companion
from talkboard_lets.data import Refusal
from talkboard_lets.home import make_folder, write_file


def test_the_entity_tool_reads_and_writes_everything(lets, window):
    def entity(action, **fields):
        return lets.call("entity", action=action, **fields)

    entity("reset")
    learned = entity("learn", text="Likes trees", kind="style", traits={"playful": 0}, likes=["tea", "jazz"])
    assert learned["traits"]["playful"] == 0.49 and learned["likes"][-2:] == ["tea", "jazz"]
    assert entity("learn", nicknames={"db": "the vault"})["nicknames"]["db"] == "the vault"
    assert entity("brief")["recentMemory"][-1] == "style: Likes trees"
    (memory,) = entity("memory", n=1)["memory"]
    removed = entity("unlearn", likes=["tea", "absent"], nicknames=["db"], memory=[memory["ts"]])["removed"]
    assert removed == {"likes": 1, "dislikes": 0, "nicknames": 1, "memory": 1}
    with window.stream() as take:
        take("session.listening")
        entity("set", name="Pip", traits={"speed": 7})
        assert take("entity.persona")["data"]["traits"]["speed"] == 1
        entity("mood", mood="proud")
        assert take("entity.mood")["data"] == {"mood": "proud"}
        taught = entity("teach", name="../Tidy: Trees", body="Use\n---\ntree layout.", triggers=["a, b"])
        assert "Tidy" in take("entity.say")["data"]["text"]
    assert taught == {"name": "tidy-trees", "file": str(lets.home / "entity/skills/tidy-trees.md")}
    assert entity("reinforce", name="tidy-trees", ok=False)["confidence"] == 0.45
    (skill,) = entity("full")["skills"]
    assert (skill["uses"], skill["triggers"], skill["body"]) == (1, ["a, b"], "Use\n---\ntree layout.")
    assert entity("skill", name="tidy-trees")["body"] == skill["body"]
    assert entity("forget", name="tidy-trees") == {"forgotten": True} and entity("skills") == []
    for action, fields in (
        ("set", {"color": "url(x)"}),
        ("mood", {"mood": "grim"}),
        ("rename", {}),
        ("skill", {}),
    ):
        assert "error" in entity(action, **fields)
    assert entity("reset")["persona"]["name"] == "Doto"


def test_a_window_teaches_the_profile_and_a_secret_is_remembered_once(lets, window):
    picks = lets.call("entity", action="profile")["picks"]
    for _ in range(2):
        window.emit("entity.profile", {"picks": 2, "pace": "fast", "regions": 3})
        window.emit("entity.secret", {"name": "boop"})
        window.emit("entity.secret", {"name": ["not one"]})
    full = lets.call("entity", action="full")
    assert (full["profile"]["picks"], full["profile"]["secrets"]) == (picks + 2, ["boop"])
    assert [line["kind"] for line in full["memory"]].count("secret") == 1


def test_cumulative_counters_are_counted_once_even_across_a_reload(tmp_path):
    companion, counted = Companion(tmp_path), {}
    for summons, session_ms in ((2, 60_000), (3, 120_000), (3, 180_000), (4, 5000)):
        companion.observe({"summons": summons, "sessionMs": session_ms}, counted)
    companion.observe({"summons": 1}, {})
    assert (companion.profile.read()["summons"], companion.profile.read()["sessionsSeen"]) == (8, 2)


def test_traits_follow_the_persons_pace(tmp_path):
    companion = Companion(tmp_path)
    companion.observe({"pace": 1500, "dismisses": 3}, {})
    traits = companion.persona.read()["traits"]
    assert (traits["speed"], traits["chatty"]) == (0.65, 0.34)
    companion.observe({"pace": 500}, {})
    assert companion.profile.read()["pace"] == 1200


def test_chats_that_write_at_once_lose_nothing(tmp_path):
    def chat(name):
        companion = Companion(tmp_path)  # shares nothing with the others but the files
        for number in range(10):
            companion.persona.learn({"likes": [f"{name} {number}"]})
            companion.memory.add("note", f"{name} {number}")
            companion.skills.reinforce("shared", True)
            router.update_ledger(tmp_path, [router.Outcome("docs", "haiku", True)])

    companion = Companion(tmp_path)
    companion.skills.teach("shared", "body", {})
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(chat, "abcd"))
    stamps = [line["ts"] for line in companion.memory.recent(99)]
    assert len(companion.persona.read()["likes"]) == len(set(stamps)) == 40 and stamps == sorted(stamps)
    assert (
        companion.skills.get("shared")["uses"] == router.update_ledger(tmp_path, [])["docs:haiku"].tries == 40
    )


def test_files_edited_by_hand_are_read_and_a_damaged_one_is_left_alone(tmp_path):
    companion, folder = Companion(tmp_path), tmp_path / "entity"
    (folder / "skills").mkdir(parents=True)
    (folder / "skills/My Skill.md").write_bytes(
        b"\xef\xbb\xbf--- \r\ntriggers: [a, b]\r\nuses: x\r\n--- \r\nBody\r\n"
    )
    (folder / "memory.jsonl").write_text("not json\n")
    (folder / "persona.json").write_text(
        '{"name": "Pip", "traits": {"speed": null}, "sessions": "3", "mine": 1}'
    )
    companion.memory.add("note", "kept")
    assert companion.persona.read()["sessions"] == 3
    companion.persona.learn({"likes": ["tea"]})
    assert companion.skills.get("My Skill")["triggers"] == ["a", "b"]
    assert (folder / "memory.jsonl").read_text().startswith("not json\n")
    assert json.loads((folder / "persona.json").read_text())["mine"] == 1

    (folder / "persona.json").write_text('{"name": "Pip",')
    assert companion.appearance()["name"] == "Doto"
    persona, memory = companion.brief()["problems"]
    assert "persona.json" in persona and "line 1 of" in memory
    with pytest.raises(Refusal, match=r"persona\.json"):
        companion.persona.learn({"likes": ["jazz"]})
    assert (folder / "persona.json").read_text() == '{"name": "Pip",'


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ('"likes": "tea, jazz"', "likes must be a list"),
        ('"traits": {"speed": "fast"}', "traits.speed must be"),
    ],
)
def test_a_field_of_the_wrong_kind_is_reported_and_kept(tmp_path, typed, named):
    companion, text = Companion(tmp_path), f'{{"name": "Pip", {typed}}}'
    write_file(companion.persona.path, text.encode())
    with pytest.raises(Refusal, match=named):
        companion.persona.count_session()
    assert named in companion.brief()["problems"][0] and companion.appearance()["name"] == "Pip"
    assert companion.persona.path.read_text() == text


def test_a_memory_has_numbers_and_words_or_is_reported(tmp_path):
    companion = Companion(tmp_path)
    lines = ['{"ts":"1","kind":"note","text":"a","weight":"2"}', '{"ts":2,"kind":"note","text":null}']
    write_file(companion.memory.path, "\r\n".join(lines).encode())
    assert companion.memory.recent(9) == [{"ts": 1, "kind": "note", "text": "a", "weight": 2}]
    assert "line 2 of" in companion.brief()["problems"][0]


@pytest.mark.parametrize(
    "triggers",
    ["a b, c", "[a b, c]", "['a b', \"c\"]", "\n  - a b\n  - 'c'", "\n- a b\n- c"],
)
def test_a_skill_is_read_as_people_write_it_and_keeps_what_they_wrote(tmp_path, triggers):
    skills = Companion(tmp_path).skills
    mine = f"# mine\ntitle: 'Plan: it'\ntriggers: {triggers}\nnotes: |\n  uses: 9\n  more\n"
    write_file(skills.folder / "s.md", f'---\n{mine}confidence: "0.8"\n---\nBody\n'.encode())
    assert skills.reinforce("s", True)["confidence"] == 0.85
    skill = skills.get("s")
    assert [skill[key] for key in ("title", "triggers", "uses", "body")] == [
        "Plan: it",
        ["a b", "c"],
        1,
        "Body",
    ]
    assert mine in (skills.folder / "s.md").read_text()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_skill_in_another_encoding_is_reported_and_kept(tmp_path, encoding):
    companion = Companion(tmp_path)
    write_file(path := companion.skills.folder / "s.md", "Café".encode(encoding))
    with pytest.raises(Refusal, match="UTF-8"):
        companion.skills.reinforce("s", True)
    assert "s.md" in companion.full()["problems"][0] and path.read_text(encoding) == "Café"


def test_a_file_that_is_a_link_stays_one(tmp_path):
    companion, kept = Companion(tmp_path), tmp_path / "dotfiles.json"
    kept.write_text("{}")
    make_folder(companion.persona.path.parent)
    companion.persona.path.symlink_to(kept)
    companion.persona.set({"name": "Pip"})
    assert json.loads(kept.read_text())["name"] == "Pip"
