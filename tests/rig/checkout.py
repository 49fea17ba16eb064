"""Copies of this checkout, to build and install from without touching it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **options) -> str:
    """Run a program to its end, and give its output. A failure shows all that it said."""
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert ran.returncode == 0, f"{command} failed:\n{ran.stdout}\n{ran.stderr}"
    return ran.stdout


def sources() -> list[str]:
    """What a commit of the working tree would hold."""
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    return [name for name in listed.split("\0") if (ROOT / name).is_file()]


def copy_sources(target: Path) -> Path:
    for name in sources():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, target / name)
    return target


def copy_built(target: Path) -> Path:
    """A copy with this checkout's npm packages and finished build steps, in which a build is quick."""
    copy_sources(target)
    (target / "node_modules").symlink_to(ROOT / "node_modules")
    for folder in ("build/app", "webapp/js/generated", "mods/lets/talkboard_lets/static"):
        shutil.copytree(ROOT / folder, target / folder, ignore=shutil.ignore_patterns("test-packages*"))
    return target


def build(checkout: Path) -> None:
    environment = os.environ | {"TALKBOARD_BUILD_PYTHON": sys.executable}
    run("node", checkout / "webapp/build/build.mjs", env=environment)
