"""The store, with local git repositories."""

import hashlib
import json
import os
import shutil
from contextlib import closing

import pexpect
import pytest

from rig.lets import COMMAND, commit, git, write_store, write_unique
from talkboard_lets.data import Refusal
from talkboard_lets.home import StoreConfig
from talkboard_lets.store import Store, catalog


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with closing(Store(tmp_path / "lets")) as store:
        yield store


@pytest.fixture
def repo(tmp_path):
    folder = write_unique(
        tmp_path / "my repos", "clock", {"a.js": "first\r\n", ".gitattributes": "* export-ignore"}
    )
    commit(folder)
    return folder


def listed(store, tmp_path, repo, **fields):
    entry = {
        "name": "clock",
        "repo": str(repo),
        "sha": git(repo, "rev-parse", "HEAD"),
        "tags": ["Time"],
        **fields,
    }
    store.catalog.add(
        "local", str(write_store(tmp_path / "store", [entry, {"name": "../x", "repo": str(repo)}]))
    )


def refusal(action, *args):
    with pytest.raises(Refusal) as caught:
        action(*args)
    return json.dumps(caught.value.body)


def test_search_install_update_and_remove(store, repo, tmp_path):
    assert "no store yet" in refusal(store.catalog.search, "")
    listed(store, tmp_path, repo)
    assert [row["name"] for row in store.catalog.search("time")] == ["clock"] and not store.catalog.search(
        "zzz"
    )
    assert "entry 2" in store.catalog.sync()[0]["problems"][0]
    first = store.install(store.staged("clock"), False)
    folder = tmp_path / "lets/uniques/clock"
    assert sorted(os.listdir(folder)) == ["a.js", "index.html", "unique.json"]
    assert (folder / "a.js").read_bytes() == b"first\r\n" and store.installed()[0]["sha"] == first["sha"]

    (repo / "a.js").write_text("second")
    commit(repo)
    assert store.is_current(store.stage_update("clock")), "the store still pins the first commit"
    listed(store, tmp_path, repo)
    (folder / "a.js").write_text("my own edit")
    assert "will be lost" in refusal(store.install, store.stage_update("clock"), False)
    assert "changes of yours" in refusal(store.remove, "clock", False)
    store.install(store.stage_update("clock"), True)
    assert (folder / "a.js").read_text() == "second"
    store.remove("clock", False)
    assert not folder.exists() and store.installed() == []


def test_what_lands_is_what_was_inspected(store, repo, tmp_path):
    inspected = store.inspect(str(repo))
    (repo / "a.js").write_text("swapped after the inspection")
    commit(repo)
    assert store.install(store.staged(str(repo)), False)["sha"] == inspected.sha
    assert (tmp_path / "lets/uniques/clock/a.js").read_bytes() == b"first\r\n"

    update = store.stage_update("clock")
    (update.unique.folder / "a.js").write_text("swapped in staging")
    assert "changed since" in refusal(store.install, update, True)
    assert (tmp_path / "lets/uniques/clock/a.js").read_bytes() == b"first\r\n"


def test_an_update_keeps_a_pin_given_by_hand(store, repo):
    store.install(store.inspect(repo.as_uri(), sha=git(repo, "rev-parse", "--short", "HEAD")), False)
    (repo / "a.js").write_text("second")
    newer = commit(repo)
    assert store.is_current(store.stage_update("clock"))
    assert store.stage_update("clock", ref="main").sha == newer


def test_a_unique_that_differs_from_its_listing_is_refused_even_with_force(store, repo, tmp_path):
    original = hashlib.sha256((repo / "unique.json").read_bytes()).hexdigest()
    listed(store, tmp_path, repo, manifestSha256=original, verified=True)
    assert store.inspect("clock").report()["verified"]
    write_unique(repo.parent, "clock", permissions={"exec": ["python"]})
    commit(repo)
    assert "not the one that the store lists" in refusal(
        store.install, store.inspect("clock", ref="main"), True
    )
    listed(store, tmp_path, repo, manifestSha256=original, verified=True)
    assert not store.inspect("clock").report()["verified"]
    assert "manifestSha256" in refusal(store.install, store.inspect("clock"), True)
    listed(store, tmp_path, repo, name="graph")
    assert "calls itself clock" in refusal(store.install, store.inspect("graph"), True)
    listed(store, tmp_path, repo, sha="0" * 40)
    assert "git fetch failed" in refusal(store.inspect, "clock")


def test_links_names_and_programs(store, tmp_path):
    folder = write_unique(tmp_path / "many", "clock", {"tool.sh": "", "a.js": "a"})
    (tmp_path / "many/outside.txt").write_text("outside")
    (folder / "inner.js").symlink_to("a.js")
    commit(folder.parent)
    staged = store.inspect(str(folder.parent), "clock")
    assert "tool.sh is a program" in refusal(store.install, staged, False)
    assert (staged.unique.folder / "inner.js").read_text() == "a" and store.question(staged, True).warnings

    (folder / "up").symlink_to("../outside.txt")
    (folder / "absolute").symlink_to(tmp_path / "many/outside.txt")
    commit(folder.parent)
    problems = refusal(store.install, store.inspect(str(folder.parent), "clock"), True)
    assert "up is a link" in problems and "absolute is a link" in problems

    evil = write_unique(tmp_path, "evil", {"unique.json": json.dumps({"name": "../escaped"})})
    commit(evil)
    assert "name must be" in refusal(store.install, store.inspect(str(evil)), True)
    assert "not a unique's name" in refusal(store.remove, "../entity", True)
    assert "leaves the repository" in refusal(store.inspect, str(evil), "../x")
    assert "not a branch" in refusal(store.inspect, str(evil), "", "--upload-pack=x")


def test_a_unique_of_your_own_is_never_replaced_or_removed(store, repo, tmp_path):
    write_unique(tmp_path / "lets/uniques", "clock")
    assert "did not come from a store" in refusal(store.install, store.inspect(str(repo)), True)
    assert "not installed from a store" in refusal(store.remove, "clock", True)


@pytest.mark.parametrize("address", ["/home/me/private", "file:///home/me/private", "ext::sh", "-u"])
def test_a_remote_store_cannot_point_at_this_machine(address):
    remote = StoreConfig("far", "https://store.invalid/index.git")
    assert "must start with" in refusal(catalog._listing, {"name": "clock", "repo": address}, remote)


def test_the_tool_installs_and_updates_only_once_the_person_agrees(lets, repo):
    assert "confirm" in lets.call("store", action="install", name=str(repo))["error"]
    assert lets.call("store", action="inspect", name=str(repo))["ok"]
    for action, name, agree in (
        ("install", repo, False),
        ("install", repo, True),
        ("update", "clock", False),
    ):
        asking = lets.start("store", action=action, name=str(name), confirm=True, force=True)
        assert git(repo, "rev-parse", "HEAD") in lets.answer_consent(agree)
        assert asking.result(60).get("error") == (None if agree else "the user refused")
        if agree:
            (repo / "a.js").write_text("second")
            commit(repo)
        assert (lets.uniques / "clock").exists() == (agree or action == "update")
    assert (lets.uniques / "clock/a.js").read_bytes() == b"first\r\n"
    assert lets.call("store", action="remove", name="clock")["removed"]


def test_the_command_line_asks_in_a_terminal_and_nowhere_else(lets, repo, tmp_path):
    shutil.rmtree(lets.home / "stores/local", ignore_errors=True)
    index = write_store(tmp_path / "store", [{"name": "clock", "repo": str(repo), "title": "Tick\x1b[2J"}])
    assert lets.command("store", "add", "local", index).stdout == "local: 1 unique(s)\n"
    assert lets.command("store", "search", "tick").stdout.split() == ["clock", "Tick", "[2J"]
    piped = lets.command("store", "install", "clock")
    assert piped.returncode == 1 and "run it yourself in a terminal" in piped.stderr
    with pexpect.spawn(
        COMMAND[0], [*COMMAND[1:], "store", "install", "clock"], env=lets.env, timeout=60
    ) as terminal:
        terminal.expect_exact("Install? [y/N]")
        assert not (lets.uniques / "clock").exists()
        terminal.sendline("y")
        terminal.expect_exact("Installed clock 1.0.0")
    assert lets.command("store", "remove", "clock").stdout == "Removed clock\n"
