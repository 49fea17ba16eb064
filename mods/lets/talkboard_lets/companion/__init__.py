"""The companion's persona, profile, memory and skills: plain files under `entity/`, shared by all chats."""

from pathlib import Path

from ..data import Json, now_ms
from .memory import Memory
from .persona import DEFAULTS, Persona
from .profile import SECRETS, Profile
from .skills import Skills


class Companion:
    """All that the companion knows. Each read goes to the files, since another chat may have changed them."""

    def __init__(self, home: Path) -> None:
        folder = home / "entity"
        self.persona = Persona(folder / "persona.json")
        self.profile = Profile(folder / "profile.json")
        self.memory = Memory(folder / "memory.jsonl")
        self.skills = Skills(folder / "skills")

    def appearance(self) -> Json:
        """The payload of `entity.persona`."""
        persona, profile = self.persona.read(), self.profile.read()
        return {
            **{key: persona[key] for key in ("name", "tagline", "traits", "color", "mood")},
            "profile": {key: profile[key] for key in ("pace", "clickRate")},
        }

    def brief(self) -> Json:
        """Enough for Claude to play the part."""
        persona = self.persona.read()
        return {
            "persona": persona | {"likes": persona["likes"][-8:], "dislikes": persona["dislikes"][-5:]},
            "profile": self.profile.read(),
            "skills": [
                {key: skill[key] for key in ("name", "triggers", "confidence")} for skill in self.skills.all()
            ],
            "recentMemory": [f"{line['kind']}: {line['text']}" for line in self.memory.recent(8)],
            **self._problems(),
        }

    def full(self) -> Json:
        """Everything, as den shows it."""
        return {
            "persona": self.persona.read(),
            "profile": self.profile.read(),
            "skills": self.skills.all(),
            "memory": self.memory.recent(60),
            "secretsAll": list(SECRETS),
            "defaults": DEFAULTS,
            "at": now_ms(),
            **self._problems(),
        }

    def _problems(self) -> Json:
        problems = [
            text
            for part in (self.persona, self.profile, self.memory, self.skills)
            for text in part.problems()
        ]
        return {"problems": problems} if problems else {}

    def observe(self, report: Json, counted: dict[str, float]) -> None:
        """Take in a window's `entity.profile`. `counted` holds the totals it has reported before."""
        profile = self.profile.absorb(report, counted)
        self.persona.adapt(profile["pace"], shy=profile["dismisses"] - profile["picks"] > 2)
        for name in report["secrets"] if isinstance(report.get("secrets"), list) else []:
            self.found_secret(name)

    def found_secret(self, name: object) -> None:
        """Note a secret gesture, and remember the first time."""
        if isinstance(name, str) and name in SECRETS and self.profile.add_secret(name):
            self.memory.add("secret", f"Found the secret: {name}")
