"""The Deno command that confines a job: its own folder, Pyodide for Python, and nothing else."""

import importlib.util
import math
import os
import shutil
import sys
from pathlib import Path

from ..data import MIB
from .process import MAX_DISK_BYTES, PYODIDE, START_SECONDS, Launch, Limits

SOURCES = {"python": "main.py", "javascript": "main.mjs", "typescript": "main.mts"}
_HERE = Path(__file__).resolve().parent
_CLOSED = (
    "--no-prompt",
    "--no-config",
    "--no-remote",
    "--no-npm",
    "--no-lock",
    "--no-code-cache",
    "--deny-import",
)


def _deno() -> str | None:
    try:
        from deno import find_deno_bin  # type: ignore[import-untyped]

        return str(find_deno_bin())
    except (ImportError, FileNotFoundError):
        return None


def _pyodide() -> Path | None:
    """The copy that the board's app ships."""
    spec = importlib.util.find_spec("talkboard")
    places = (spec and spec.submodule_search_locations) or []
    loaders = (found for place in places for found in Path(place).glob("app/assets/pyodide-*/pyodide.mjs"))
    return next((loader.parent.resolve() for loader in loaders), None)


def name_for(language: str) -> str:
    """The isolation that is in force."""
    return "deno-pyodide" if language == "python" else "deno"


def missing_for(language: str) -> str | None:
    """Why a language cannot be run here, if it cannot."""
    if language not in SOURCES:
        return f"The runner has {', '.join(SOURCES)}, and no {language}."
    if _deno() is None:
        return (
            "The runner needs Deno. Run `pipx inject talkboard deno`, "
            "or `pip install deno` in talkboard's environment."
        )
    if language == "python" and _pyodide() is None:
        return (
            "This installation of talkboard has no Pyodide. Reinstall it, or in a checkout run: npm run build"
        )
    return None


def prepare(folder: Path, language: str, code: bytes, limits: Limits) -> Launch:
    """Write the program into `folder`, and return the command that runs it.

    Deno does not check what its entry module imports statically, so that module is ours, never the program.
    """
    work = folder / "work"
    work.mkdir()
    source = work / SOURCES[language]
    source.write_bytes(code)
    pyodide = _pyodide() if language == "python" else None
    if pyodide:
        # Deno's flags cannot hold a path with a comma in it, so all that a job may read is named relatively.
        pyodide = Path(shutil.copytree(pyodide, folder / PYODIDE, copy_function=shutil.copyfile))
    argv = [
        *(str(_deno()), "run", "--quiet", *_CLOSED),
        f"--allow-read=.,../{PYODIDE}",
        "--allow-write=.",
        "--allow-env",  # it holds only what is below
        f"--v8-flags=--max-old-space-size={2 * limits.memory // MIB}",
        *(str(_HERE / "boot.mjs"), str(source), str(pyodide or "")),
    ]
    if os.name == "posix":
        lifetime = math.ceil(limits.seconds) + START_SECONDS
        argv = [
            sys.executable,
            "-I",
            "-S",
            str(_HERE / "tether.py"),
            str(lifetime),
            str(MAX_DISK_BYTES),
            *argv,
        ]
    env = {
        **dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), str(work)),
        "DENO_DIR": str(folder / "deno"),
        "DENO_NO_UPDATE_CHECK": "1",
        "DENO_NO_PACKAGE_JSON": "1",
        "NO_COLOR": "1",
        **{key: os.environ[key] for key in ("SYSTEMROOT",) if key in os.environ},
    }
    return Launch(argv, work, env)
