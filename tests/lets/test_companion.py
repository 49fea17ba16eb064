"""The companion's files."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from talkboard_lets import router
from talkboard_lets.companion import Companion
from talkboard_lets.data import Refusal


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
        '{"name": "Pip", "traits": {"speed": "fast"}, "sessions": "3", "mine": 1}'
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
