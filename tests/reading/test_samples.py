"""Other people's real transcripts, against what plain `json` makes of them."""

import json

from rig.reading import read_all
from rig.world import World


def records_of(path):
    return [json.loads(line) for line in path.read_bytes().split(b"\n") if line.strip()]


def texts_of(record):
    content = record["message"]["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return "\n".join(block["text"] for block in blocks if block["type"] == "text").strip()


def live_replies(records):
    """The texts on the chain that leads to the newest record, oldest first."""
    main = [record for record in records if record.get("uuid") and not record.get("isSidechain")]
    by_id, chain = {record["uuid"]: record for record in main}, []
    record = by_id.pop(main[-1]["uuid"]) if main else None
    while record:
        chain.append(record)
        record = by_id.pop(record.get("parentUuid") or record.get("logicalParentUuid"), None)
    spoken = [
        r for r in chain[::-1] if r["type"] == "assistant" and r["message"].get("model") != "<synthetic>"
    ]
    return [text for text in map(texts_of, spoken) if text]


def chats_in(shared):
    return [
        path
        for path in sorted((shared / "transcripts").rglob("*.jsonl"))
        if not path.name.startswith("agent-")
    ]


def test_every_chat_shows_its_true_last_reply_and_its_whole_live_branch(shared):
    paths = chats_in(shared)
    assert len(paths) == 55
    for path in paths:
        world = World()
        world.write("sample", path.read_bytes())
        expected = live_replies(records_of(path))
        replies = [e["text"] for e in read_all(world.browser(), "sample") if e["kind"] == "reply"]
        assert not expected or replies[-1].endswith(expected[-1][:20_000]), path
        whole = "\n\n".join(replies)
        assert all(text[:20_000] in whole for text in expected), path


def test_a_real_rewind_hides_just_what_it_left(shared):
    [path] = (shared / "transcripts").rglob("03eb5929*.jsonl")
    world = World()
    world.write("sample", path.read_bytes())
    entries = read_all(world.browser(), "sample")
    replies = "\n\n".join(entry["text"] for entry in entries if entry["kind"] == "reply")
    assert replies == "\n\n".join(live_replies(records_of(path)))
    assert "Rewound" in [entry["label"] for entry in entries]
