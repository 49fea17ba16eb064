"""What the companion has been taught: Markdown files with front matter."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from ..data import Json, Refusal, clamp, decode, encode, now_ms
from ..home import FORMAT, locked, write_file
from .fields import is_number

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)", re.DOTALL)


def slug(name: str) -> str:
    """A skill's file name."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).lower())
    if not words:
        raise Refusal("a skill needs a name with a letter or digit in it")
    return "-".join(words)[:48].rstrip("-")


def _parse(path: Path) -> Json:
    text = path.read_text("utf-8-sig", "replace")
    parts = _FRONT_MATTER.fullmatch(text)
    skill: Json = {"title": path.stem, "triggers": [], "unique": None}
    for line in parts[1].split("\n") if parts else []:
        key, colon, value = (part.strip() for part in line.partition(":"))
        if colon:
            skill[key] = value
            with suppress(ValueError):
                skill[key] = decode(value.encode())
    if not isinstance(skill["triggers"], list):
        words = (word.strip() for word in str(skill["triggers"]).strip("[]").split(","))
        skill["triggers"] = [word for word in words if word]
    for key, default in (("confidence", 0.6), ("uses", 0)):
        skill[key] = skill[key] if is_number(skill.get(key)) else default
    skill.pop("version", None)
    return skill | {"name": path.stem, "body": (parts[2] if parts else text).strip()}


class Skills:
    """The `skills/` folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, name: str) -> Path:
        named_by_hand = (path for path in self.folder.glob("*.md") if path.stem == name)
        return next(named_by_hand, None) or self.folder / f"{slug(name)}.md"

    def _write(self, path: Path, skill: Json) -> None:
        fields = {"version": FORMAT, **skill, "updated": now_ms()}
        body = fields.pop("body")
        head = "".join(f"{key}: {encode(value).decode()}\n" for key, value in fields.items())
        write_file(path, f"---\n{head}---\n\n{body}\n".encode())

    def all(self) -> list[Json]:
        """Every skill, with its body."""
        skills = []
        for path in sorted(self.folder.glob("*.md")):
            with suppress(OSError):  # another chat has just forgotten it
                skills.append(_parse(path))
        return skills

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
            skill = (
                (_parse(path) if path.exists() else fresh) | fields | {"title": name, "body": body.strip()}
            )
            self._write(path, skill | {"confidence": clamp(skill["confidence"], 0, 1)})
        return path

    def reinforce(self, name: str, worked: bool) -> Json:
        """Count one use of a skill, and trust it more or less."""
        with locked(self.folder):
            skill = self.get(name)
            confidence = round(clamp(skill["confidence"] + (0.05 if worked else -0.15), 0, 1), 3)
            self._write(self._path(name), skill | {"confidence": confidence, "uses": skill["uses"] + 1})
        return {"name": skill["name"], "confidence": confidence}

    def forget(self, name: str) -> bool:
        """Delete a skill, and return whether there was one."""
        with locked(self.folder), suppress(FileNotFoundError):
            self._path(name).unlink()
            return True
        return False
