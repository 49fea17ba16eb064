"""Text with nothing hidden in it, for whoever has to approve it."""

import re
import unicodedata

from talkboard_core.kernel import View

_UNUSUAL = re.compile(r"[^\x20-\x7e\n\t]")
_UNSEEN_CATEGORIES = {"Cc", "Cf", "Cn", "Co", "Cs", "Zl", "Zp", "Zs"}
# Letters, marks and symbols that are drawn as nothing: fillers, joiners and variation selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


class Piece(View, frozen=True):
    """Plain text or, if `unseen`, the code points of characters that would not show."""

    text: str
    unseen: bool = False


def reveal(text: str) -> list[Piece]:
    """`text`, with each run of control, bidi and other invisible characters spelled as `U+202E`."""
    pieces: list[Piece] = []
    run: list[str] = []
    done = 0
    for found in _UNUSUAL.finditer(text):
        character = found[0]
        if unicodedata.category(character) not in _UNSEEN_CATEGORIES and not _BLANK.match(character):
            continue
        if found.start() > done:
            pieces += Piece(" ".join(run), True), Piece(text[done : found.start()])
            run = []
        run.append(f"U+{ord(character):04X}")
        done = found.end()
    pieces += Piece(" ".join(run), True), Piece(text[done:])
    return [piece for piece in pieces if piece.text]
