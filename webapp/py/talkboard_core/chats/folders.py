"""Folders: as people type them, as they really are, and which lie in which."""

import re
from urllib.parse import unquote

from talkboard_core.kernel import Core, Refused, Service, Table
from talkboard_wire.files import Folder, Look

_QUOTES = ('""', "''", "“”", "‘’", "``")
_ESCAPED = re.compile(r"\\([ ()&'])")


def tidy(typed: str) -> str:
    """A pasted path without its quotes, shell escapes or `file://`."""
    text = typed.strip().lstrip("\ufeff")
    if len(text) > 1 and text[0] + text[-1] in _QUOTES:
        return text[1:-1]
    if text.startswith("file://"):
        return unquote(text.removeprefix("file://"))
    return _ESCAPED.sub(lambda found: found[1], text) if text.startswith(("/", "~")) else text


def within(folder: str, outer: str) -> bool:
    return folder == outer or folder.startswith(outer.rstrip("/") + "/")


def base_name(folder: str) -> str:
    return re.split(r"[/\\]", folder.rstrip("/\\"))[-1] or folder


class Folders(Service):
    """What the bridge has said about folders."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._known: Table[str, Folder] = Table()
        self._fresh: Table[str, bool] = Table()  # looked at since the bridge was last away
        self._asked: set[str] = set()
        self._wanted: list[str] = []
        core.on_loss(self._doubt)

    def look(self, folder: str) -> Folder | None:
        """A folder's real path and checkout; None until the bridge has answered."""
        if folder and not self._fresh.get(folder) and self.core.live.get():
            self.core.again.read()
            if folder not in self._asked:
                if not self._wanted:
                    self.core.spawn(self._ask())
                self._asked.add(folder)
                self._wanted.append(folder)
        return self._known.get(folder)

    def belongs(self, folder: str, board_folder: str) -> bool:
        """Whether a chat in `folder` is in the board's folder, below it, or in a worktree of it."""
        if within(folder, board_folder):
            return True
        if not (real := self.look(folder)):
            return False
        if real.checkout and real.main_checkout and real.checkout != real.main_checkout:
            twin = real.main_checkout + real.folder.removeprefix(real.checkout)
            if within(twin, board_folder):
                return True
        return within(real.folder, board_folder)

    def worktree(self, folder: str) -> str | None:
        """The name of the linked worktree that a folder is in."""
        real = self.look(folder)
        return (
            base_name(real.checkout)
            if real and real.checkout and real.checkout != real.main_checkout
            else None
        )

    def label(self, folder: str) -> str:
        """A folder with `~` for the home folder."""
        hello = self.core.hello.get()
        home = hello.home.rstrip("/") if hello else ""
        return "~" + folder.removeprefix(home) if home and within(folder, home) else folder

    async def resolve(self, typed: str, *, children: bool = False) -> Folder:
        """The folder that the user means. Raises `Refused` if there is none."""
        if not (text := tidy(typed)):
            raise Refused("Type or choose a folder.")
        [folder] = await self.core.call(Look([text], children))
        if folder.problem:
            raise Refused(folder.problem)
        return folder

    def _doubt(self) -> None:
        for folder in self._fresh.keys():
            self._fresh.set(folder, None)

    async def _ask(self) -> None:
        wanted, self._wanted = self._wanted, []
        try:
            for folder, answer in zip(wanted, await self.core.call(Look(wanted)), strict=True):
                self._known.set(folder, answer)
                self._fresh.set(folder, True)
        finally:
            self._asked -= set(wanted)
