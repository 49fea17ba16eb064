"""The lock files, and what the set-up scripts say when a prerequisite is missing."""

import re
import shutil
import subprocess

import pytest

from rig.checkout import ROOT, copy_sources

LOCKS = ["requirements.lock", "tests/requirements.lock", "webapp/build/wasm-requirements.lock"]


def pins(lock):
    return set(re.findall(r"^[\w-]+==\S+", (ROOT / lock).read_text(), re.MULTILINE))


def test_tests_bridge_and_core_run_on_the_same_versions():
    running, testing, in_browser = map(pins, LOCKS)
    assert in_browser
    assert in_browser <= running <= testing


@pytest.mark.parametrize("lock", [*LOCKS, "package-lock.json", "tests/package-lock.json"])
def test_no_lock_file_names_a_registry(lock):
    assert not re.search(r'"resolved"|index-url|find-links| @ \w+://', (ROOT / lock).read_text())


@pytest.mark.parametrize(
    ("script", "present", "wanted"),
    [("start.sh", [], "Node 20.19"), ("test.sh", ["node", "npm"], "Python 3.11")],
)
def test_a_missing_prerequisite_gets_one_line(tmp_path, script, present, wanted):
    checkout, programs = copy_sources(tmp_path / "a checkout"), tmp_path / "bin"
    programs.mkdir()
    for name in ["bash", "cat", "cksum", "dirname", "tr", *present]:
        (programs / name).symlink_to(shutil.which(name))
    environment = {"PATH": str(programs), "HOME": str(tmp_path)}
    ran = subprocess.run([checkout / script], env=environment, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (1, "")
    [line] = ran.stderr.splitlines()
    assert line.startswith(f"talkboard needs {wanted} or newer")
