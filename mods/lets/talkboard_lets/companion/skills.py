"""What the companion has been taught: Markdown files with front matter."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..data import Json, Refusal, clamp, decode, encode, now_ms
from ..home import FORMAT, locked, write_file
from .fields import is_number

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)", re.DOTALL)
_NEXT_FIELD = re.compile(r"\n(?![ \t-])")  # a value goes on in lines that are indented or start with a dash


def slug(name: str) -> str:
    """A skill's file name."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).lower())
    if not words:
        raise Refusal("a skill needs a name with a letter or digit in it")
    return "-".join(words)[:48].rstrip("-")


def _read(path: Path) -> tuple[list[str], str]:
    """The fields and comments of the front matter as they were typed, and the body."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(f"{path} is not UTF-8. Save it as that.", 500) from None
    parts = _FRONT_MATTER.fullmatch(text)
    return (_NEXT_FIELD.split(parts[1]), parts[2].strip()) if parts else ([], text.strip())


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _value(text: str) -> Any:
    """JSON, a list with a dash before each item, or else plain words."""
    with suppress(ValueError):
        return decode(text.encode())
    if text.lstrip(" \t").startswith("\n") and text.lstrip().startswith("-"):
        return [_unquoted(line.strip().removeprefix("-")) for line in text.strip().split("\n")]
    return _unquoted(text)


def _parse(path: Path) -> Json:
    fields, body = _read(path)
    skill: Json = {"title": path.stem, "triggers": [], "unique": None}
    for key, colon, value in (field.partition(":") for field in fields):
        if colon and not key.startswith("#"):
            skill[key.strip()] = _value(value)
    if not isinstance(skill["triggers"], list):
        words = map(_unquoted, str(skill["triggers"] or "").strip("[]").split(","))
        skill["triggers"] = [word for word in words if word]
    for key, default in (("confidence", 0.6), ("uses", 0)):
        number = _value(str(skill.get(key)).partition("#")[0])
        skill[key] = number if is_number(number) else default
    skill.pop("version", None)
    return skill | {"name": path.stem, "body": body}


def _write(path: Path, changes: Json, body: str) -> None:
    """Change some fields. The others, and comments, stay as they were typed."""
    changes = {"version": FORMAT, **changes, "updated": now_ms()}
    new = {key: f"{key}: {encode(value).decode()}" for key, value in changes.items()}
    old = _read(path)[0] if path.exists() else []
    kept = [field for field in old if field.partition(":")[0].strip() not in new]
    write_file(path, "\n".join(["---", *kept, *new.values(), "---", "", body, ""]).encode())


class Skills:
    """The `skills/` folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, name: str) -> Path:
        named_by_hand = (path for path in self.folder.glob("*.md") if path.stem == name)
        return next(named_by_hand, None) or self.folder / f"{slug(name)}.md"

    def all(self) -> list[Json]:
        """Every skill, with its body."""
        skills = []
        for path in sorted(self.folder.glob("*.md")):
            with suppress(OSError, Refusal):  # another chat has just forgotten it, or `problems` names it
                skills.append(_parse(path))
        return skills

    def problems(self) -> list[str]:
        """Why some files are passed over."""
        problems = []
        for path in sorted(self.folder.glob("*.md")):
            try:
                with suppress(OSError):
                    _read(path)
            except Refusal as refusal:
                problems.append(str(refusal))
        return problems

    def get(self, name: str) -> Json:
        """One skill."""
        try:
            return _parse(self._path(name))
        except FileNotFoundError:
            raise Refusal(f"there is no skill called {name}", 404) from None

    def teach(self, name: str, body: str, fields: Json) -> Path:
        """Write a skill. Teaching one again keeps its history, and the `fields` that are not given."""
        if not body.strip():
            raise Refusal("a skill needs a body")
        path = self._path(name)
        with locked(self.folder):
            fresh = {"name": path.stem, "triggers": [], "confidence": 0.6, "learned": now_ms(), "uses": 0}
            changes = ({} if path.exists() else fresh) | fields | {"title": name}
            if "confidence" in changes:
                changes["confidence"] = clamp(changes["confidence"], 0, 1)
            _write(path, changes, body.strip())
        return path

    def reinforce(self, name: str, worked: bool) -> Json:
        """Count one use of a skill, and trust it more or less."""
        with locked(self.folder):
            skill = self.get(name)
            confidence = round(clamp(skill["confidence"] + (0.05 if worked else -0.15), 0, 1), 3)
            _write(self._path(name), {"confidence": confidence, "uses": skill["uses"] + 1}, skill["body"])
        return {"name": skill["name"], "confidence": confidence}

    def forget(self, name: str) -> bool:
        """Delete a skill, and return whether there was one."""
        with locked(self.folder), suppress(FileNotFoundError):
            self._path(name).unlink()
            return True
        return False
