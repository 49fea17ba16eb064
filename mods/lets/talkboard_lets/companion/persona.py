"""Who the companion is."""

import re
from copy import deepcopy

from ..data import Json, Refusal, clamp, now_ms
from .fields import Document

MOODS = ("idle", "happy", "curious", "thinking", "busy", "proud", "sleepy", "alert")
TRAITS = {"speed": 0.6, "distance": 0.45, "chatty": 0.4, "playful": 0.7, "formality": 0.15, "curiosity": 0.6}
DEFAULTS: Json = {"name": "Doto", "tagline": "a dot that does", "color": "#a66bff", "traits": TRAITS}
_KEPT = {"likes": 40, "dislikes": 20}
_BLANK: Json = {
    **DEFAULTS,
    "mood": "idle",
    "born": None,
    "sessions": 0,
    "likes": [],
    "dislikes": [],
    "nicknames": {},
}


def check_mood(mood: str | None) -> str:
    """`mood`, if the companion has it."""
    if mood not in MOODS:
        raise Refusal(f"a mood is one of {', '.join(MOODS)}")
    return mood


def _pull(traits: dict[str, float], targets: dict[str, float], share: float) -> None:
    for name, target in targets.items():
        if name not in TRAITS:
            raise Refusal(f"{name} is not a trait; there are {', '.join(TRAITS)}")
        traits[name] = round(clamp(traits[name] + (clamp(target, 0, 1) - traits[name]) * share, 0, 1), 3)


def _phrase(text: object) -> str:
    return str(text).strip()[:60]


class Persona(Document):
    """persona.json."""

    defaults = _BLANK

    def count_session(self) -> None:
        """Note that one more chat has met the companion."""
        with self.edit() as persona:
            persona["born"] = persona["born"] or now_ms()
            persona["sessions"] += 1

    def set(self, fields: Json) -> Json:
        """Change name, tagline, color, mood or traits outright."""
        with self.edit() as persona:
            if "name" in fields:
                if not fields["name"].strip():
                    raise Refusal("the name cannot be empty")
                persona["name"] = fields["name"].strip()[:24]
            if "tagline" in fields:
                persona["tagline"] = fields["tagline"].strip()[:120]
            if "color" in fields:
                if not re.fullmatch(r"#([0-9a-f]{3}|[0-9a-f]{6})", fields["color"].strip(), re.IGNORECASE):
                    raise Refusal("a color looks like #a66bff")
                persona["color"] = fields["color"].strip()
            if "mood" in fields:
                persona["mood"] = check_mood(fields["mood"])
            _pull(persona["traits"], fields.get("traits", {}), 1)
        return persona

    def reset(self) -> Json:
        """Go back to the first name, tagline, color and traits."""
        with self.edit() as persona:
            persona |= deepcopy(DEFAULTS)
        return persona

    def learn(self, fields: Json) -> Json:
        """Add likes, dislikes and nicknames, and lean toward the given traits."""
        with self.edit() as persona:
            _pull(persona["traits"], fields.get("traits", {}), 0.3)
            for key, kept in _KEPT.items():
                new = dict.fromkeys(filter(None, map(_phrase, fields.get(key, []))))
                persona[key] = [*(old for old in persona[key] if _phrase(old) not in new), *new][-kept:]
            if not isinstance(nicknames := fields.get("nicknames", {}), dict):
                raise Refusal("to learn nicknames, give an object of them")
            persona["nicknames"] |= {_phrase(key): _phrase(value) for key, value in nicknames.items()}
            if "mood" in fields:
                persona["mood"] = check_mood(fields["mood"])
        return persona

    def unlearn(self, fields: Json) -> dict[str, int]:
        """Drop likes, dislikes and nicknames, and count how many of each went."""
        removed = {}
        with self.edit() as persona:
            for key in ("likes", "dislikes", "nicknames"):
                unwanted = {_phrase(text) for text in fields.get(key, [])}
                before = persona[key]
                kept = [text for text in before if _phrase(text) not in unwanted]
                persona[key] = {text: before[text] for text in kept} if key == "nicknames" else kept
                removed[key] = len(before) - len(kept)
        return removed

    def adapt(self, pace: float, shy: bool) -> None:
        """Keep up with a quick person, and talk less to them, or to one who keeps sending it away."""
        haste = clamp((pace - 300) / 1200, 0, 1)
        with self.edit() as persona:
            traits = persona["traits"]
            _pull(traits, {"speed": 0.35 + 0.5 * haste}, 0.2)
            _pull(traits, {"chatty": 0.7 - 0.4 * haste}, 0.1)
            if shy:
                _pull(traits, {"chatty": traits["chatty"] - 0.05}, 1)
