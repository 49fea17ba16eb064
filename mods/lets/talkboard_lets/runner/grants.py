"""Which uniques the person has allowed to run code. A grant is for one folder with exactly one content."""

from pathlib import Path

from ..data import Json, Refusal, now_ms, shaped
from ..home import editing, read_json
from ..manifest import Unique
from ..question import Question
from ..registry import digest


class Grants:
    """consent.json."""

    def __init__(self, home: Path) -> None:
        self.path = home / "consent.json"

    def _in(self, stored: Json) -> dict[str, Json]:
        """The grants, by folder."""
        return shaped(stored.get("runner", {}), dict[str, Json], str(self.path))

    def allows(self, unique: Unique) -> bool:
        """Whether this unique, as it is on disk now, may run code."""
        grant = self._in(read_json(self.path)).get(str(unique.folder))
        return grant is not None and grant.get("digest") == digest(unique.folder)

    def question(self, unique: Unique) -> tuple[Question, str]:
        """What to ask the person, and the hash of the content that it is about."""
        if not unique.languages:
            raise Refusal(f"{unique.name} declares no language under permissions.exec")
        content = digest(unique.folder)
        question = Question(
            title=f"Let {unique.name} run code?",
            consequence=(
                "Its programs run in a sandbox, with no network and none of your files. "
                f"This lasts until its files change, or you run: talkboard lets revoke {unique.name}"
            ),
            facts=(
                ("Unique", f"{unique.manifest['title']} {unique.manifest['version']}"),
                ("Languages", ", ".join(unique.languages)),
                ("Folder", f"{unique.folder} ({unique.source})"),
                ("Content hash", content[:16]),
            ),
            yes="Allow",
            command=f"talkboard lets allow {unique.name}",
        )
        return question, content

    def grant(self, unique: Unique, content: str) -> None:
        """Record a yes."""
        with editing(self.path) as stored:
            grant = {"unique": unique.name, "digest": content, "at": now_ms()}
            stored["runner"] = self._in(stored) | {str(unique.folder): grant}

    def revoke(self, name: str) -> bool:
        """Withdraw every grant to a unique of this name, and return whether there was one."""
        with editing(self.path) as stored:
            before = self._in(stored)
            stored["runner"] = {
                folder: grant for folder, grant in before.items() if grant.get("unique") != name
            }
        return bool(before != stored["runner"])
