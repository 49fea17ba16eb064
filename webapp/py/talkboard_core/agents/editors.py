"""The preferred editor."""

from talkboard_core.agents.ledger import ledger, record
from talkboard_core.agents.shapes import EditorChoice
from talkboard_core.documents import put
from talkboard_core.kernel import Core, Service, Value, intent, topic
from talkboard_wire.agents import Editor, FindLaunchers

LABELS: dict[Editor, str] = {
    "vscode": "VS Code",
    "insiders": "VS Code Insiders",
    "vscodium": "VSCodium",
    "cursor": "Cursor",
    "windsurf": "Windsurf",
}


class Editors(Service):
    """Which editors are installed. They are looked for when that first matters."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._installed: Value[list[Editor] | None] = Value(None)
        self._asked = False

    async def find(self) -> list[EditorChoice]:
        installed = (await self.core.call(FindLaunchers())).editors
        self._installed.set(installed)
        return [EditorChoice(editor, label, editor in installed) for editor, label in LABELS.items()]

    def preferred(self) -> EditorChoice:
        """The user's choice, or else the first that is installed."""
        if not self._asked and self.core.live.get():
            self._asked = True
            self.core.spawn(self.find())
        installed = self._installed.get()
        editor = ledger(self.core).editor or (installed[0] if installed else "vscode")
        return EditorChoice(editor, LABELS[editor], installed is None or editor in installed)

    async def chosen(self) -> EditorChoice:
        """`preferred`, after a fresh look."""
        await self.find()
        return self.preferred()


@topic
def preferred_editor(core: Core) -> EditorChoice:
    return core[Editors].preferred()


@intent
async def find_editors(core: Core) -> list[EditorChoice]:
    return await core[Editors].find()


@intent
def prefer_editor(core: Core, editor: Editor) -> None:
    record(core, put("editor", value=editor))
