"""The layers stay apart."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORE = ROOT / "webapp/py/talkboard_core"

# Input and output, clocks, chance and the browser. `datetime` and `uuid` also have pure uses.
IMPURE_MODULES = {
    *("asyncio", "ctypes", "glob", "http", "js", "logging", "micropip", "multiprocessing", "os", "pathlib"),
    *("psutil", "pyodide", "random", "secrets", "select", "shutil", "socket", "sqlite3", "subprocess"),
    *("talkboard", "talkboard_lets", "tempfile", "threading", "time", "urllib.request", "webbrowser"),
    *("talkboard_core.browser", "uuid.uuid1", "uuid.uuid4"),
}
IMPURE_CALLS = {"open", "input", "print", "datetime.now", "datetime.utcnow", "date.today", "uuid.uuid4"}


def uses(file):
    """The dotted names that a module imports, each with all its prefixes, and what it calls."""
    imported, called = set(), set()
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                parts = ".".join(filter(None, [getattr(node, "module", None), alias.name])).split(".")
                imported.update(".".join(parts[:end]) for end in range(1, len(parts) + 1))
        elif isinstance(node, ast.Call):
            called.add(".".join(ast.unparse(node.func).split(".")[-2:]))
    return imported, called


def loaded_by(statement):
    script = f"import sys; {statement}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_the_core_and_the_wire_do_no_io_outside_the_browser_adapter():
    files = {*CORE.rglob("*.py"), *ROOT.glob("bridge/talkboard_wire/*.py")} - {CORE / "browser.py"}
    assert len(files) > 10
    for file in files:
        imported, called = uses(file)
        assert not imported & IMPURE_MODULES | called & IMPURE_CALLS, file


def test_the_bridge_knows_nothing_of_the_core_and_only_commands_know_lets():
    for file in ROOT.glob("bridge/**/*.py"):
        imported, _ = uses(file)
        assert "talkboard_core" not in imported, file
        assert "talkboard_lets" not in imported or file.name == "cli.py", file


def test_the_server_loads_no_other_command():
    others = {"talkboard_lets", "mcp", "talkboard.doctor", "talkboard.mod.cli", "talkboard.access.logout"}
    assert not loaded_by("import talkboard.server") & others


def test_nothing_heavy_is_loaded_before_the_link_is_printed():
    heavy = {"asyncio", "starlette", "uvicorn", "msgspec", "psutil", "talkboard_wire"}
    assert not loaded_by("import talkboard.cli, talkboard.launch") & heavy
