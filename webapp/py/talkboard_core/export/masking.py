"""Masking every text of an export. What is found in one place is masked in all."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar, cast

import msgspec

from talkboard_core.export.rules import Kind, Span, looks_random, spans_in

T = TypeVar("T")

MASKS: dict[Kind, str] = {"secret": "[masked key]", "password": "[masked password]", "socket": "[socket]"}
# Ids and fixed words. Any other field is text, so one that is added later is masked too.
STRUCTURE = frozenset(
    {"id", "source", "target", "sender", "to", "card", "session", "state", "kind", "wait", "role", "format"}
)
HEAD = 6  # a known value is looked up by this many characters, and a shorter one is masked only in place
LONGEST_REPEAT = 500  # a longer value is known by its look, wherever it stands
_CUT = re.compile(r"""(?<![^\s"'`=:(])[^\s"'`=:(]{6,200}(?=…)""")
_WINDOWS_HOME = r"(?:\b[A-Za-z]:|/mnt/[a-z])[\\/]+Users[\\/]+[\w.-]*\w"


def rewrite(value: T, change: Callable[[str], str]) -> T:
    """A copy of a view, with `change` applied to each of its texts."""
    copy: Any = value
    if isinstance(value, str):
        copy = change(value)
    elif isinstance(value, list):
        copy = [rewrite(item, change) for item in value]
    elif isinstance(value, dict):
        copy = {key: rewrite(item, change) for key, item in value.items()}
    elif isinstance(value, msgspec.Struct):
        names = (name for name in value.__struct_fields__ if name not in STRUCTURE)
        copy = msgspec.structs.replace(
            value, **{name: rewrite(getattr(value, name), change) for name in names}
        )
    return cast("T", copy)


def texts_of(value: object) -> list[str]:
    """The distinct texts of a view."""
    texts: dict[str, str] = {}
    rewrite(value, lambda text: texts.setdefault(text, text))
    return list(texts)


class Masker:
    """Masks `texts`. `known` are values that were found in another way. `counts` is by kind, and `home`."""

    def __init__(self, texts: Iterable[str], known: Mapping[str, Kind], home: str) -> None:
        self.counts: Counter[str] = Counter()
        self._spans = {text: list(spans_in(text)) for text in texts}
        found = {text[start:end]: kind for text, spans in self._spans.items() for start, end, kind in spans}
        spreading = {value: kind for value, kind in found.items() if _spreads(value)}
        self._known: dict[str, Kind] = {**spreading, **known}
        self._lengths: dict[str, set[int]] = {}
        for value in self._known:
            if len(value) >= HEAD:
                self._lengths.setdefault(value[:HEAD], set()).add(len(value))
        self._heads = re.compile(_any_of(self._lengths) or r"\A(?!)")
        self._home = _home_pattern(home.rstrip("/"))
        self._home_cues = ["Users", *re.findall("[A-Za-z0-9]+", home)[-1:]]

    def __call__(self, text: str) -> str:
        parts, done = [], 0
        spans = [*self._spans[text], *self._repeats(text), *self._cut_short(text)]
        for start, end, kind in sorted(spans, key=lambda span: (span.start, -span.end, span.kind)):
            if start >= done:
                parts += [self._shorten(text[done:start]), MASKS[kind]]
                self.counts[kind] += 1
            done = max(done, end)
        return "".join([*parts, self._shorten(text[done:])])

    def _repeats(self, text: str) -> Iterator[Span]:
        start = -1
        while match := self._heads.search(text, start + 1):
            start = match.start()
            for length in self._lengths[match[0]]:
                if kind := self._known.get(text[start : start + length]):
                    yield Span(start, min(start + length, len(text)), kind)

    def _cut_short(self, text: str) -> Iterator[Span]:
        """A card's line can end in the middle of a secret, which no rule would then know."""
        for match in _CUT.finditer(text) if text.endswith("…") else ():
            word = match[0]
            begun = (kind for value, kind in self._known.items() if value.startswith(word))
            if kind := next(begun, None):
                yield Span(*match.span(), kind)
            elif len(word) >= 12 and looks_random(word):
                yield Span(*match.span(), "secret")

    def _shorten(self, text: str) -> str:
        if not any(cue in text for cue in self._home_cues):
            return text
        text, count = self._home.subn("~", text)
        self.counts["home"] += count
        return text


def _spreads(value: str) -> bool:
    """A password that is a plain word would take that word out of every sentence."""
    return len(value) <= LONGEST_REPEAT and (len(value) >= 12 or not value.isalpha())


def _any_of(words: Iterable[str]) -> str:
    """A pattern for words of one length, as a tree, so that its cost does not grow with their number."""
    branches: dict[str, list[str]] = {}
    for word in filter(None, words):
        branches.setdefault(word[0], []).append(word[1:])
    choices = [re.escape(first) + _any_of(rests) for first, rests in branches.items()]
    return f"(?:{'|'.join(choices)})" if len(choices) > 1 else "".join(choices)


def _home_pattern(home: str) -> re.Pattern[str]:
    """The home folder as a path, in a URL, and in the name of one of Claude Code's project folders."""
    if not home:
        return re.compile(_WINDOWS_HOME)
    path, quoted = re.escape(home), re.escape(home.replace("/", "%2F"))
    slug = re.sub(r"[^A-Za-z0-9]", "-", home)
    start = r"(?:(?<![\w.~-])|(?<=\\[nt])|(?<=-[A-Z]))"
    return re.compile(
        rf"(?:{start}{path}|{quoted})(?![\w-]|\.\w)|(?<=/){slug}(?![A-Za-z0-9])|{_WINDOWS_HOME}"
    )
