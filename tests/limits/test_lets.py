"""A real lets engine, capped, at each of its limits and far past it. It says why not, and goes on."""

import json
import subprocess

import pytest

from rig.lets import Engine, commit, git, write_store, write_unique
from talkboard_lets.data import MIB


@pytest.fixture
def lets(tmp_path, cap):
    with Engine(tmp_path) as engine:
        write_unique(engine.uniques, "demo")
        engine.demo = engine.window("demo")
        cap(engine.pid, 250 * MIB)
        yield engine
        assert engine.demo.emit("demo.last") == {"accepted": 1}


def event(kind, size=0, **data):
    """An event of exactly `size` bytes, if that is given."""
    bare = json.dumps({"lip": 1, "dir": "up", "type": kind, "data": data | {"pad": ""}})
    return bare.replace('"pad": "', '"pad": "' + "x" * (size - len(bare))).encode()


def batch(one, count):
    return b"[%s]" % b",".join([one] * count)


def test_posts_and_uploads(lets):
    def endless():
        return (bytes(MIB) for _ in range(1000))

    for path, body, status, cause in [
        ("event", event("demo.x", MIB), 202, '"accepted":1'),
        ("event", event("demo.x", MIB + 1), 413, "larger than 1 MiB"),
        ("event", endless(), 413, "larger than"),
        ("event", batch(event("demo.x"), 5000), 202, '"accepted":5000'),
        ("event", batch(event("demo.snapshot"), 40_000), 413, "5,000 events"),
        ("event", batch(event("entity.profile"), 13_000), 413, "5,000 events"),
        ("event", event("demo.x").replace(b'""', b"[" * 197 + b"]" * 197), 202, '"accepted":1'),
        ("event", b"[" * MIB, 400, "more than 200 deep"),
        ("upload", bytes(25 * MIB), 200, f'"bytes":{25 * MIB}'),
        ("upload", bytes(25 * MIB + 1), 413, "larger than 25 MiB"),
        ("upload", endless(), 413, "larger than 25 MiB"),
    ]:
        response = lets.demo.request("POST", f"/lip/{path}", content=body)
        assert (response.status_code, cause in response.text) == (status, True), response.text
    assert len(list(lets.home.glob("uploads/demo/*"))) == 1


def test_a_session_past_its_limit_is_not_saved_and_the_last_one_stays(lets):
    for size, saved in [(2 * MIB, True), (2 * MIB + 1, False)]:
        lets.demo.emit("demo.export", {"pad": "x" * (size - len('{"pad":""}'))})
        session = lets.event("demo.export")["data"]["session"]
        assert session["saved"] == saved and (saved or "at most 2 MiB" in session["error"])
        assert [record["bytes"] for record in lets.call("sessions")] == [2 * MIB]


@pytest.mark.parametrize(
    ("size", "posts", "each", "kept", "read"), [(0, 4, 5000, 2000, 200), (MIB - 200, 100, 1, 16, 1)]
)
def test_the_oldest_events_go_and_are_counted(lets, size, posts, each, kept, read):
    for _ in range(posts):
        lets.demo.request("POST", "/lip/event", content=batch(event("demo.x", size), each))
    heard = lets.call("listen", max=10**6)
    assert (len(heard["events"]), heard["pending"], heard["lost"]) == (read, kept - read, posts * each - kept)


def test_commands_windows_and_cursors(lets):
    def dropped(window, size, count):
        command = {"type": "demo.x", "data": "x" * size}
        return lets.call("send", to=window.id, commands=[command] * count).get("dropped", {}).get("overflow")

    assert [dropped(lets.demo, 0, count) for count in (1000, 5000)] == [None, 5000]
    others = [lets.window("demo", brief=False) for _ in range(5)]
    assert [dropped(window, MIB - 200, 8) for window in others[:3]] == [None] * 3
    assert dropped(others[0], MIB - 200, 2) == 2
    assert dropped(others[3], MIB - 200, 8) and dropped(others[4], MIB - 200, 8) == 8
    [result] = lets.call("send", commands=[{"type": "demo.x", "data": "x" * 8 * MIB}])["results"]
    assert "at most 8 MiB" in result["error"]

    with lets.demo.stream() as take:
        take("lip.hello")
        for _ in range(70):
            lets.window("demo", brief=False)
        windows = [window["id"] for window in lets.call("state", what="windows")]
    assert len(windows) == 64 and lets.demo.id in windows
    errors = [lets.call("listen", cursor=f"c{number}", max=1).get("error") for number in range(63)]
    assert not any(errors[:-1]) and "at most 64 cursors" in errors[-1]


def with_copies(repo, levels, leaf):
    """Commit a folder with 10 ** `levels` copies of a tree entry, which git stores in a few bytes."""

    def tree(lines):
        made = subprocess.run(
            ["git", "mktree"], cwd=repo, env={}, input=lines, capture_output=True, text=True
        )
        return made.stdout.strip()

    entry = leaf or f"040000 tree {tree('')}"
    for _ in range(levels):
        entry = "040000 tree " + tree("".join(f"{entry}\t{digit}\n" for digit in range(10)))
    top = tree(f"{git(repo, 'ls-tree', 'main')}\n{entry}\tmany\n")
    return git(repo, "commit-tree", "-m", "many", top)


def test_what_a_store_holds(lets, tmp_path):
    repo = write_unique(
        tmp_path, "clock", {f"{number}.js": "" for number in range(1997)} | {"big": "x" * MIB}
    )
    full = commit(repo)
    big = f"100644 blob {git(repo, 'rev-parse', 'HEAD:big')}"
    assert lets.call("store", action="inspect", name=str(repo), sha=full)["fileCount"] == 2000
    git(repo, "rm", "-q", "*.js")
    commit(repo)
    for levels, leaf, cause in [
        (2, big, "at most 50 MiB"),
        (4, big, "at most 2000 files"),
        (12, big, "at most 2000 files"),
        (12, None, "at most 2000 files"),
    ]:
        sha = with_copies(repo, levels, leaf)
        assert cause in lets.call("store", action="inspect", name=str(repo), sha=sha)["error"]

    entry = {"name": "clock", "repo": "https://example.invalid/clock.git", "description": "x" * 400}
    store = write_store(tmp_path / "store", [entry] * 8000)
    assert lets.call("store", action="add_store", name="work", repo=str(store))["uniques"] == 8000
    write_store(store, [[]] * 12_000_000)
    assert "larger than 4 MiB" in lets.call("store", action="sync")[0]["problems"][0]
    with (lets.uniques / "demo/unique.json").open("ab") as manifest:
        manifest.truncate(4096 * MIB)
    assert "larger than 1 MiB" in lets.call("open", unique="demo")["problems"][0]
