"""The allow-list, and the calls that read."""

import os
import subprocess
import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.bridge import Refused
from talkboard.files import lines
from talkboard_wire.files import LINE_BYTES, READ_BYTES, Found, Grep, ListTranscripts, Look, Read

SECRETS = (".credentials.json", "settings.json", "history.jsonl", "daemon/roster.json", "sessions/1.ab.key")


def test_only_transcripts_and_side_files_are_served(shared_home, client):
    config, project = shared_home.config, shared_home.config / "projects/guarded"
    for name in (*SECRETS, "jobs/a/state.json", "projects/guarded/memory/MEMORY.md", "debug/a.jsonl"):
        shared_home.write(config / name, "SECRET\n")
    shared_home.write("private/token.json", "SECRET\n")
    shared_home.write(project / "s/subagents/agent-1.jsonl", "fine\n")
    shared_home.write("archive/kept.jsonl", "fine\n")
    links = {
        project / "login.jsonl": config / ".credentials.json",
        project / "history.jsonl": config / "history.jsonl",
        project / "outside.jsonl": shared_home.path / "private/token.json",
        project / "s/subagents/token.json": shared_home.path / "private/token.json",
        project / "s/workflows": shared_home.path / "private",
        project / "loop.jsonl": project / "loop.jsonl",
        project / "kept.jsonl": shared_home.path / "archive/kept.jsonl",
        config / "projects/guarded-config": config,
        config / "projects/guarded-debug": config / "debug",
        config / "projects/guarded-archive": shared_home.path / "archive",
    }
    for link, target in links.items():
        link.symlink_to(target)
    os.mkfifo(project / "pipe.jsonl")

    below = ["login.jsonl", "history.jsonl", "outside.jsonl", "loop.jsonl", "pipe.jsonl", "memory/MEMORY.md"]
    below += ["s/subagents/token.json", "s/workflows/token.json", "../../history.jsonl", "a\0.jsonl"]
    refused = [f"c0/{name}" for name in SECRETS] + [f"c0/projects/guarded/{name}" for name in below]
    refused += ["c0/projects/../history.jsonl", "c0/projects/guarded-config/history.jsonl"]
    refused += ["c0/projects/guarded-debug/a.jsonl", "c0/jobs/a/state.json", "lets/projects/a/b.jsonl"]
    for path in [*refused, str(config / "history.jsonl"), ""]:
        for call in (Read([(path, 0, 99)]), Grep(path, 0, 99, [b"S"])):
            with pytest.raises(Refused, match="422"):
                client.call(call)

    served = ["guarded/s/subagents/agent-1.jsonl", "guarded/kept.jsonl", "guarded-archive/kept.jsonl"]
    assert client.call(Read([(f"c0/projects/{path}", 0, 99) for path in served])) == [b"fine\n"] * 3
    assert [file.size for file in client.call(ListTranscripts("guarded"))] == [5]


def test_ranges_come_back_exact_short_or_refused(shared_home, client):
    data = os.urandom(5 * 2**20)
    file, path = shared_home.write(".claude/projects/p/ranges.jsonl", data), "c0/projects/p/ranges.jsonl"
    ranges = [(0, 0), (3, 10), (1, len(data) - 1), (len(data) - 2, len(data) + 50), (2**40, 2**41)]
    assert client.call(Read([(path, *each) for each in ranges])) == [data[a:b] for a, b in ranges]
    os.truncate(file, READ_BYTES + 1)
    for start, end in [(-1, 5), (5, 4), (0, READ_BYTES + 1)]:
        with pytest.raises(Refused, match="422"):
            client.call(Read([(path, start, end)]))


def test_grep_sends_long_lines_skips_longer_ones_and_stops_at_its_limit(shared_home, client):
    long = b"x" * 2**21 + b"hit"
    data = b"hit 1\nmiss\n" + long + b"\n" + b"hit" * (LINE_BYTES // 3 + 1) + b"\nskip hit\nhit 2\nhit unfin"
    shared_home.write(".claude/projects/p/grep.jsonl", data)

    def grep(start):
        return client.call(Grep("c0/projects/p/grep.jsonl", start, len(data), [b"hit"], [b"skip"]))

    first = grep(0)
    assert first == Found([(0, b"hit 1"), (11, long)], 12 + len(long))
    assert grep(first.end) == Found([(data.index(b"hit 2"), b"hit 2")], data.index(b"hit unfin"))


def words(size):
    return st.text("ab\n", max_size=size).map(str.encode)


@pytest.mark.parametrize("find", [lines.find, bytes.find])
@given(words(60), st.lists(words(3), max_size=3), st.integers(0, 65), st.integers(0, 65), st.integers(1, 20))
def test_a_scan_equals_a_plain_filter_whatever_the_block_size(find, data, needles, start, length, block):
    call = Grep("", start, start + length, needles, [b"bbb"])
    *finished, rest = data.split(b"\n")
    starts = [sum(len(line) + 1 for line in finished[:at]) for at in range(len(finished))]
    expected = [
        (at, line)
        for at, line in zip(starts, finished, strict=True)
        if start <= at < call.end and any(needle in line for needle in needles) and b"bbb" not in line
    ]
    with tempfile.TemporaryFile(buffering=0) as file, pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "find", find)
        file.write(data)
        scan = lines.Scan(file.fileno(), call, block)
        found = list(scan)
    assert [(line.start, data[line.start : line.end]) for line in found] == expected
    assert all(line.data in (None, data[line.start : line.end]) for line in found)
    unfinished = len(data) - len(rest)
    if start <= unfinished:
        assert scan.reached == min(call.end, unfinished)
    else:
        assert start <= scan.reached <= max(start, min(call.end, len(data)))


def test_transcripts_are_listed_newest_first(shared_home, client):
    for age, name in enumerate(["listed-b/new", "listed-a/older", "listed-a/oldest", "other/unlisted"]):
        os.utime(shared_home.write(f".claude/projects/{name}.jsonl", "{}\n"), (0, 1000 - age))
    listed = [(file.path, file.modified) for file in client.call(ListTranscripts("listed", limit=2))]
    assert listed == [
        ("c0/projects/listed-b/new.jsonl", 1000_000),
        ("c0/projects/listed-a/older.jsonl", 999_000),
    ]


def test_typed_folders_are_resolved(shared_home, client):
    folder = shared_home.path / "my café"
    for name in ("b", "A", os.fsdecode(b"\xff")):
        (folder / name).mkdir(parents=True)
    (shared_home.path / "link").symlink_to(folder)
    file = shared_home.write(folder / "file", "")
    typed = [f' "{folder}/" \n', "'~/my café'", "~/link/", "~/my\\ café", folder.as_uri(), "my café"]
    for found in client.call(Look(typed, children=True)):
        assert (found.folder, found.problem, found.children) == (str(folder), None, ["A", "b"])
    problems = [
        found.problem for found in client.call(Look(["~/missing", str(file), " ", "a\0", "a" * 9999]))
    ]
    assert "no folder" in problems[0] and "is a file" in problems[1] and all(problems)


def test_a_worktree_is_traced_to_its_main_checkout(shared_home, client):
    main, linked = shared_home.path / "main", shared_home.path / "linked"
    (main / "below").mkdir(parents=True)
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    env = {"HOME": str(shared_home.path), "PATH": os.environ["PATH"]}
    for args in (["init"], ["commit", "--allow-empty", "-m", "x"], ["worktree", "add", linked]):
        subprocess.run([*git, *args], cwd=main, env=env, check=True, capture_output=True)
    found = client.call(Look([str(main / "below"), str(linked)]))
    assert [(each.checkout, each.main_checkout) for each in found] == [
        (str(main),) * 2,
        (str(linked), str(main)),
    ]
