"""How the person moves and clicks."""

from ..data import Json, now_ms
from .fields import Document, is_number

SECRETS = ("spin", "dance", "disco", "dizzy", "nightcap", "boop", "wheee")
_AVERAGES = ("pace", "clickRate", "dwell", "idleMs")
_TOTALS = ("summons", "picks", "dismisses")
_MOST = 10**12  # whatever a page reports, a total stays a number that can be read back
_REGIONS = ("tl", "tr", "bl", "br", "c")
_BLANK: Json = {
    **dict.fromkeys((*_AVERAGES, *_TOTALS, "sessionsSeen"), 0),
    "regions": {},
    "lastSeen": None,
    "secrets": [],
}


class Profile(Document):
    """profile.json."""

    defaults = _BLANK

    def absorb(self, report: Json, counted: dict[str, float]) -> Json:
        """Fold in a window's report. Its counters run from the page's load, so only their growth is added."""
        numbers = {key: value for key, value in report.items() if is_number(value) and value >= 0}
        running = {key: numbers[key] for key in (*_TOTALS, "sessionMs") if key in numbers}
        reloaded = any(value < counted.get(key, 0) for key, value in running.items())
        with self.edit() as profile:
            share = 0.3 if profile["lastSeen"] else 1
            for key in _AVERAGES:
                if key in numbers:
                    profile[key] = round(profile[key] + (numbers[key] - profile[key]) * share, 2)
            for key in _TOTALS:
                if key in running:
                    growth = running[key] - (0 if reloaded else counted.get(key, 0))
                    profile[key] = min(profile[key] + growth, _MOST)
            if isinstance(regions := report.get("regions"), dict):
                profile["regions"] = {key: regions[key] for key in _REGIONS if is_number(regions.get(key))}
            profile["sessionsSeen"] += not counted
            profile["lastSeen"] = now_ms()
        counted |= {"sessionMs": 0, **running}
        return profile

    def add_secret(self, name: str) -> bool:
        """Record a secret, and return whether it is new."""
        with self.edit() as profile:
            new = name not in profile["secrets"]
            if new:
                profile["secrets"].append(name)
        return new
