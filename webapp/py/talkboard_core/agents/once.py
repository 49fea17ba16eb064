"""Board edits that follow from a plan. Every open browser makes them, so a repeat must change nothing."""

from zlib import crc32

from talkboard_core.arrows.notes import Letter, posting
from talkboard_core.documents import Change, add
from talkboard_core.kernel import Core


def posting_once(core: Core, board: str, letters: list[Letter], cause: str) -> list[Change]:
    """`posting`, with ids that come from `cause`."""
    return [
        add(
            "notes",
            f"{crc32(f'{cause} {letter.to}'.encode()):08x}",
            value=change.value | {"plan": f"{cause}-notes"},
        )
        for letter, change in zip(letters, posting(core, board, letters), strict=True)
    ]
