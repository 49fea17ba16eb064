"""Matching text whatever its letter case, in any script."""

import unicodedata
from bisect import bisect_right

from talkboard_core.kernel import View

BEFORE, LENGTH = 50, 190
MAX_WORDS = 12


class Excerpt(View, frozen=True):
    """A piece of a message; `found` if it is what was searched for."""

    text: str
    found: bool = False


def fold(text: str) -> str:
    """Text as it is compared. Turkish dotted and dotless i both count as i."""
    if text.isascii():
        return text.lower()
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return folded.replace("i\u0307", "i").replace("\u0131", "i")


def words_of(query: str) -> tuple[str, ...]:
    """What a text must all contain, longest first. Words between double quotes stay together."""
    parts = fold(query).replace("“", '"').replace("”", '"').replace("\ufeff", "").split('"')
    words = [
        w for at, part in enumerate(parts) for w in ([" ".join(part.split())] if at % 2 else part.split())
    ]
    return tuple(sorted(dict.fromkeys(filter(None, words)), key=len, reverse=True)[:MAX_WORDS])


def excerpt(text: str, words: tuple[str, ...]) -> list[Excerpt]:
    """The text around the first word, with each word in it marked."""
    first, _ = _span(text, max(0, fold(text).find(words[0])), 0)
    start = max(0, first - BEFORE)
    if start and (space := text.find(" ", start, first)) >= 0:
        start = space + 1
    shown = text[start : start + LENGTH + len(words[0])]
    folded, spans = fold(shown), []
    for word in words:
        at = folded.find(word)
        while at >= 0:
            spans.append(_span(shown, at, len(word)))
            at = folded.find(word, at + len(word))
    pieces, done = [Excerpt("…" if start else "")], 0
    for begin, end in sorted(spans):
        if end > done:
            pieces += Excerpt(shown[done:begin]), Excerpt(shown[max(done, begin) : end], found=True)
            done = end
    pieces.append(Excerpt(shown[done:] + ("…" if start + len(shown) < len(text) else "")))
    return [piece for piece in pieces if piece.text]


def _span(text: str, at: int, length: int) -> tuple[int, int]:
    """Where a range of the folded text is in the text itself: folding can change a length."""
    if len(fold(text)) == len(text) and unicodedata.is_normalized("NFC", text):
        return at, at + length

    def folded_length(end: int) -> int:
        return len(fold(text[:end]))

    ends = range(len(text) + 1)
    start, end = (bisect_right(ends, place, key=folded_length) - 1 for place in (at, at + length))
    return start, end + (folded_length(end) < at + length)
