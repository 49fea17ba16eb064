"""The tool that reads and changes the companion."""

from typing import Any, Literal

from msgspec import Struct

from ..bus.envelope import Command
from ..companion.memory import KINDS
from ..companion.persona import check_mood
from ..data import Json, Refusal
from ..engine import Engine


class Entity(Struct):
    action: Literal[
        "brief", "full", "profile", "memory", "skills", "skill",
        "learn", "unlearn", "set", "reset", "rename", "mood",
        "teach", "reinforce", "forget",
    ] = "brief"  # fmt: skip
    name: str | None = None
    text: str = ""
    kind: str = "note"
    tagline: str | None = None
    color: str | None = None
    mood: str | None = None
    traits: dict[str, float] | None = None
    likes: list[str] | None = None
    dislikes: list[str] | None = None
    nicknames: dict[str, str] | list[str] | None = None
    memory: list[int] = []
    n: int = 30
    body: str = ""
    triggers: list[str] | None = None
    confidence: float | None = None
    unique: str | None = None
    ok: bool = True

    def given(self, *keys: str) -> Json:
        """Those of `keys` that the caller filled in."""
        return {key: getattr(self, key) for key in keys if getattr(self, key) is not None}


async def entity(engine: Engine, args: Entity) -> Any:
    """The companion (your avatar) and what it knows of the user. Read: brief, full, profile, memory(n),
    skills, skill(name). Write: learn(text,kind,traits,likes,dislikes,nicknames),
    unlearn(likes,dislikes,nicknames, memory:[ts]), set(name,tagline,traits,color), reset, rename(name),
    mood(mood), teach(name,body,triggers), reinforce(name,ok), forget(name)."""
    companion, name = engine.companion, args.name or ""
    match args.action:
        case "brief":
            return companion.brief()
        case "full":
            return companion.full()
        case "profile":
            return companion.profile.read()
        case "memory":
            return {"memory": companion.memory.recent(args.n)}
        case "skills":
            return [
                {key: value for key, value in skill.items() if key != "body"}
                for skill in companion.skills.all()
            ]
        case "skill":
            skill = companion.skills.get(name)
            return {"name": skill["name"], "body": skill["body"]}
        case "learn":
            if args.kind not in KINDS:
                raise Refusal(f"a memory's kind is one of {', '.join(KINDS)}")
            persona = companion.persona.learn(args.given("traits", "likes", "dislikes", "nicknames", "mood"))
            if args.text.strip():
                companion.memory.add(args.kind, args.text)
            return persona
        case "unlearn":
            removed = companion.persona.unlearn(args.given("likes", "dislikes", "nicknames"))
            return {"removed": removed | {"memory": companion.memory.forget(set(args.memory))}}
        case "set":
            return _restyled(engine, companion.persona.set(args.given("name", "tagline", "traits", "color")))
        case "rename":
            return _restyled(engine, companion.persona.set({"name": name}))
        case "reset":
            return _restyled(engine, companion.persona.reset())
        case "mood":
            mood = {"mood": check_mood(args.mood)}
            companion.persona.set(mood)
            engine.exchange.post(Command("entity.mood", mood))
            return mood
        case "teach":
            path = companion.skills.teach(name, args.body, args.given("triggers", "confidence", "unique"))
            companion.memory.add("skill", f"Learned the skill: {name}")
            engine.exchange.post(
                Command("entity.say", {"text": f"I learned: {name}", "mood": "proud"}, ttl=10_000)
            )
            return {"name": path.stem, "file": str(path)}
        case "reinforce":
            return companion.skills.reinforce(name, args.ok)
        case "forget":
            return {"forgotten": companion.skills.forget(name)}


def _restyled(engine: Engine, persona: Json) -> Json:
    engine.exchange.post(Command("entity.persona", engine.companion.appearance()))
    return {"persona": persona}
