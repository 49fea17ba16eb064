"""`unique.json`: what a unique says about itself, checked as leniently as is safe."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .data import MIB, Json, decode

FILE = "unique.json"
NAME = re.compile(r"[a-z][a-z0-9-]{1,31}")
RESERVED = ("lip", "session", "entity", "chat", "component", "media", "ui", "host", "claude")
CAPABILITIES = (
    *("entity", "chat", "components", "media.image", "media.file"),
    *("clipboard", "camera", "microphone", "location"),
)
ROLES = {"export": "export", "snapshot": "snapshot", "restore": "load"}

Test = Callable[[Any], bool]


def _matches(pattern: str) -> Test:
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value, re.DOTALL) is not None


def _path(suffixes: str) -> Test:
    return _matches(rf"(?!/)(?!.*\.\.)[A-Za-z0-9_./-]{{1,250}}\.({suffixes})")


def _list_of(test: Test, least: int = 0, most: int = 1000) -> Test:
    return lambda value: isinstance(value, list) and least <= len(value) <= most and all(map(test, value))


def _only(tests: dict[str, Test]) -> Test:
    return lambda value: isinstance(value, dict) and all(k in tests and tests[k](v) for k, v in value.items())


def _is_object(value: Any) -> bool:
    return isinstance(value, dict)


_text = _matches(".*")
_INSIDE = "path inside the folder (letters, digits and _./-)"
_REQUIRED = ("lip", "name", "version", "title", "domains")
_FIELDS: dict[str, tuple[Test, str]] = {
    "lip": (lambda value: value == 1 and value is not True, "the number 1"),
    "name": (_matches(NAME.pattern), "2 to 32 lowercase letters, digits or dashes, starting with a letter"),
    "version": (_matches(r"[0-9]+\.[0-9]+\.[0-9]+(-\S+)?"), "like 1.0.0"),
    "title": (_matches(".{1,80}"), "1 to 80 characters"),
    "domains": (_list_of(_matches(r"[a-z][a-z0-9_]{1,23}"), 1, 8), "1 to 8 names like my_board"),
    "entry": (_path("html?"), f"an .html {_INSIDE}"),
    "guide": (_path("md"), f"an .md {_INSIDE}"),
    "icon": (_path("svg|png"), f"an .svg or .png {_INSIDE}"),
    "description": (_matches(".{0,400}"), "a text of at most 400 characters"),
    "capabilities": (_list_of(lambda value: value in CAPABILITIES), f"a list from {', '.join(CAPABILITIES)}"),
    "session": (_only(dict.fromkeys(ROLES, _text)), "type names under export, snapshot and restore only"),
    "permissions": (
        _only(
            {
                "fs.write": _list_of(lambda value: value in ("uploads", "exports")),
                "net": _list_of(_text),
                "exec": _list_of(_text),
            }
        ),
        "lists under fs.write (uploads, exports), net and exec only",
    ),
    "events": (_is_object, "an object"),
    "commands": (_is_object, "an object"),
    "native": (_is_object, "an object"),
}


def problems_of(manifest: Any) -> list[str]:
    """Everything wrong with a manifest's own text."""
    if not isinstance(manifest, dict):
        return [f"{FILE} must hold a JSON object"]
    required = _REQUIRED if "native" in manifest else (*_REQUIRED, "entry")
    problems = [f"{key} is missing" for key in required if key not in manifest]
    for key, (test, wanted) in _FIELDS.items():
        if key in manifest and not test(manifest[key]):
            problems.append(f"{key} must be {wanted}")
    return problems or list(_declaration_problems(manifest))


def _declaration_problems(manifest: Json) -> Iterator[str]:
    yield from (f"the domain {domain} is reserved" for domain in manifest["domains"] if domain in RESERVED)
    for kind in ("events", "commands"):
        for name, declared in manifest.get(kind, {}).items():
            if name.partition(".")[0] not in manifest["domains"]:
                yield f"{kind}: {name} does not start with a declared domain"
            if not _is_object(declared) or not _matches(".{0,200}")(declared.get("summary")):
                yield f"{kind}: {name} needs a summary of at most 200 characters"
            elif "schema" in declared and not _path("json")(declared["schema"]):
                yield f"{kind}: the schema of {name} must be a .json {_INSIDE}"


def inside(folder: Path, relative: str | Path) -> Path | None:
    """Where `relative` really leads, or None if that is outside `folder` (which is already resolved)."""
    try:
        real = (folder / relative).resolve()
    except (OSError, RuntimeError, ValueError):
        return None
    return real if real.is_relative_to(folder) else None


@dataclass(frozen=True)
class Unique:
    """A folder with a manifest. Only one without `problems` is ever served."""

    folder: Path
    source: str
    name: str
    manifest: Json
    problems: list[str]

    @property
    def languages(self) -> list[str]:
        """What it may ask the runner for."""
        return list(self.manifest.get("permissions", {}).get("exec", []))

    def session_type(self, role: str) -> str:
        """The message type that plays `export`, `snapshot` or `restore`."""
        default = f"{self.manifest['domains'][0]}.{ROLES[role]}"
        return str(self.manifest.get("session", {}).get(role, default))

    def guide(self) -> str | None:
        """The prose that Claude gets on opening it."""
        path = inside(self.folder, self.manifest["guide"]) if "guide" in self.manifest else None
        return path.read_text("utf-8-sig", "replace") if path and path.is_file() else None

    def fields(self, *keys: str) -> Json:
        """These fields of the manifest, null where absent."""
        return {key: self.manifest.get(key) for key in keys}

    def summary(self) -> Json:
        """The manifest in few words."""
        declared = {
            kind: [f"{name} — {item['summary']}" for name, item in self.manifest.get(kind, {}).items()]
            for kind in ("events", "commands")
        }
        return {
            **self.fields("name", "title", "version", "description", "domains"),
            "capabilities": self.manifest.get("capabilities", []),
            **declared,
            "permissions": self.manifest.get("permissions", {}),
        }

    def row(self) -> Json:
        """Its line in a list of uniques."""
        return {
            "name": self.name,
            "ok": not self.problems,
            "source": self.source,
            "dir": str(self.folder),
            **self.fields("title", "version", "description", "domains", "capabilities"),
            "problems": self.problems,
            "modes": ["web"] if "entry" in self.manifest else [],
        }


def load(folder: Path, source: str) -> Unique:
    """Read the unique in `folder`. Whatever is wrong with it ends up in `problems`."""
    name, folder = folder.name, folder.resolve()
    try:
        if (folder / FILE).stat().st_size > MIB:
            raise ValueError("it is larger than 1 MiB")
        manifest = decode((folder / FILE).read_bytes())
    except (OSError, ValueError) as error:
        return Unique(folder, source, name, {}, [f"cannot read {FILE}: {error}"])
    problems = problems_of(manifest) or list(_file_problems(folder, manifest))
    manifest = manifest if isinstance(manifest, dict) else {}
    if _FIELDS["name"][0](manifest.get("name")):
        name = manifest["name"]
    return Unique(folder, source, name, manifest, problems)


def _file_problems(folder: Path, manifest: Json) -> Iterator[str]:
    for key in ("entry", "guide"):
        if key in manifest:
            path = inside(folder, manifest[key])
            if path is None:
                yield f"{key} leads outside the folder"
            elif key == "entry" and not path.is_file():
                yield f"the entry {manifest[key]} does not exist"
