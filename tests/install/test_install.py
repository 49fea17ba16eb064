"""Each way of installing gives a command that works outside the checkout. They need the registries."""

import os
import re
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from rig.bridge import Bridge
from rig.checkout import ROOT, copy_built, copy_sources, run

pytestmark = pytest.mark.timeout(600)

TOOLS = Path(sys.executable).parent
REGISTRY_SETTINGS = re.compile(r"(?i)pip_.*|uv_.*|ssl_cert_.*|requests_ca_bundle|(https?|all|no)_proxy")


def installing(sandbox):
    """The sandbox's environment, with what installers need to reach this machine's registries."""
    settings = {name: value for name, value in os.environ.items() if REGISTRY_SETTINGS.fullmatch(name)}
    return (
        sandbox.env
        | {"XDG_CONFIG_HOME": os.environ.get("XDG_CONFIG_HOME", str(Path.home() / ".config"))}
        | {"PATH": f"{sandbox.env['PATH']}{os.pathsep}{TOOLS}"}
        | settings
    )


def test_pip_builds_it_from_git_and_the_board_opens(tmp_path, sandbox, page):
    repository = copy_sources(tmp_path / "a repository")
    git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com")
    for arguments in (["init"], ["add", "--all"], ["commit", "--no-gpg-sign", "--message=All"]):
        run(*git, *arguments)
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    pip = (sys.executable, "-m", "pip", "--python", venv)
    run(*pip, "install", "--no-compile", "-c", ROOT / "requirements.lock", f"git+{repository.as_uri()}")
    shutil.rmtree(repository)

    chat = sandbox.fake("alice")
    with Bridge(sandbox.env, sandbox.project, command=[venv / "bin/talkboard"]) as bridge:
        page.goto(bridge.url)
        expect(page.locator(f'[data-card="{chat.session_id}"]')).to_contain_text("alice")
        installed = bridge.run("mod", "install")
        assert installed.returncode == 0, installed.stderr
        assert (bridge.data / "plugins/board/hooks/hooks.json").exists()
    assert bridge.errors == ""


def test_the_wheel_holds_all_it_needs_and_runs_by_uvx_and_pipx(tmp_path, sandbox):
    checkout, dist = copy_built(tmp_path / "checkout"), tmp_path / "dist"
    run(TOOLS / "uv", "build", "--sdist", "--python", sys.executable, "--out-dir", dist, checkout)
    [archive] = dist.glob("*.tar.gz")
    with tarfile.open(archive) as opened:
        assert not [name for name in opened.getnames() if "node_modules/" in name or "/build/app" in name]
    without_node = installing(sandbox) | {"PATH": str(sandbox.bin)}
    run(TOOLS / "uv", "build", "--wheel", "--python", sys.executable, "-o", dist, archive, env=without_node)
    shutil.rmtree(checkout)

    [wheel] = dist.glob("*.whl")
    with zipfile.ZipFile(wheel) as opened:
        names = set(opened.namelist())
        licences = opened.read("talkboard/app/LICENSES.txt").decode()
    packages = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert packages == {"talkboard", "talkboard_wire", "talkboard_lets"}
    assert any(Path(name).match("talkboard/app/assets/pyodide-*/pyodide.mjs") for name in names)
    assert names >= {
        "talkboard/plugins/board/.claude-plugin/plugin.json",
        "talkboard/plugins/handoff/skills/handoff/SKILL.md",
        "talkboard/plugins/lets/.mcp.json",
        "talkboard_lets/static/sdk/lets-client.js",
    }
    lets = {name.split("/")[3] for name in names if name.startswith("talkboard/plugins/lets/")}
    assert lets <= {".claude-plugin", ".mcp.json", "hooks", "skills"}
    assert all(f"==== {name}" in licences for name in ("Pyodide", "msgspec", "react", "workbox-core", "idb"))

    uvx = [TOOLS / "uvx", "--python", sys.executable, "--from", wheel, "talkboard"]
    pipx = [TOOLS / "pipx", "run", "--spec", wheel, "talkboard"]
    for command in (uvx, pipx):
        with Bridge(installing(sandbox), sandbox.project, command=command) as bridge:
            with httpx.Client(base_url=bridge.origin, trust_env=False) as http:
                build = http.get("/build.json").json()["build"]
                assert build in http.get("/").text
                assert http.head(f"/assets/core-{build}.bin").status_code == 200
            assert bridge.client().headers["talkboard-build"] == build
