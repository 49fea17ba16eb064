"""New agents, workflows and chats."""

from typing import Any, Literal

from talkboard_core.agents.actions import Action, begin, in_order
from talkboard_core.agents.editors import Editors
from talkboard_core.agents.names import typed_name
from talkboard_core.agents.shapes import Launched, NewAgent
from talkboard_core.agents.steering import command_steps
from talkboard_core.boards.intents import add_chat
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chats
from talkboard_core.chats.folders import Folders
from talkboard_core.kernel import Core, Refused, intent
from talkboard_core.plans import Plans
from talkboard_core.talking.images import with_images
from talkboard_core.talking.mods import Mods
from talkboard_wire import agents as verbs
from talkboard_wire.mod import ModModel
from talkboard_wire.plans import Step

MOD_CONNECTS_WITHIN = 30_000
MOST_WORKFLOW_AGENTS = 1000


def typed_prompt(typed: str) -> str:
    """A prompt as it is sent."""
    prompt = typed.replace("\r\n", "\n").removeprefix("\ufeff").strip()
    if len(prompt) > verbs.PROMPT_CHARACTERS:
        raise Refused(
            f"The prompt has {len(prompt):,} characters, and the most is {verbs.PROMPT_CHARACTERS:,}."
        )
    if not prompt:
        raise Refused("Write a prompt first.")
    return prompt


async def _launch(core: Core, action: Action, steps: list[Step[Any]]) -> Launched:
    """Run a plan until its step `start` has a chat that runs, or has failed."""
    core[Boards].require(action.board)
    plan = await begin(core, action, steps)
    first, start = [await core[Plans].end_of(plan, step) for step in (steps[0].id, "start")]
    if start.progress == "done":
        return Launched(plan, add_chat(core, action.board, start.result["session"]), None, None)
    return Launched(plan, None, start.problem or "talkboard stopped meanwhile.", first.result.get("command"))


@intent
async def start_agent(core: Core, board: str, agent: NewAgent, images: list[str]) -> Launched:
    """`images` are the paths of stored ones."""
    prompt, name = with_images(typed_prompt(agent.prompt), images), typed_name(agent.name)
    folder, model = (await core[Folders].resolve(agent.folder)).folder, agent.model.strip() or None
    if agent.place != "editor":
        prompt += "".join(f'\n@"{path}"' for path in images)  # attaches them, which spares a tool call
        steps = in_order(
            start=verbs.StartAgent(
                folder, [prompt], name or None, model, agent.effort, agent.mode, ultracode=agent.ultracode
            ),
            terminal=verbs.OpenTerminal(folder, verbs.ResultOf("start", "job"))
            if agent.place == "terminal"
            else None,
        )
        return await _launch(
            core, Action("start", board, subject=f"“{name}”" if name else "the agent"), steps
        )
    editor = await core[Editors].chosen()
    steps = in_order(
        open=verbs.OpenEditor(editor.id, folder, prompt=prompt),
        start=verbs.AwaitChat("open", folder),
        model=ModModel(verbs.ResultOf("start", "session"), model, agent.effort)
        if model or agent.effort
        else None,
    )
    launched = await _launch(core, Action("open", board, subject=editor.label), steps)
    if launched.card:
        core.spawn(_set_up(core, board, launched.card, name, agent.ultracode))
    return launched


async def _set_up(core: Core, board: str, card: str, name: str, ultracode: bool) -> None:
    """An editor's link takes no options, so its chat gets them from the mod, if it has that."""
    chat = core[Chats].get(core[Boards].require_card(board, card).session)
    if (name or ultracode) and await core.until(lambda: core[Mods].has(chat.session), MOD_CONNECTS_WITHIN):
        if name:
            await begin(core, Action("rename", board, card, name), command_steps(chat, "rename", name))
        if ultracode:
            await begin(
                core, Action("ultracode", board, card, "on"), command_steps(chat, "effort", "ultracode")
            )


@intent
async def start_workflow(
    core: Core, board: str, task: str, folder: str, agents: int | None, model: str
) -> Launched:
    if agents is not None and not 1 <= agents <= MOST_WORKFLOW_AGENTS:
        raise Refused(f"A workflow has 1 to {MOST_WORKFLOW_AGENTS:,} agents.")
    size = f" with {agents} agent{'' if agents == 1 else 's'}" if agents else ""
    prompt = f"Use a workflow{size} for this task:\n\n{typed_prompt(task)}"
    start = verbs.StartAgent(
        (await core[Folders].resolve(folder)).folder, [prompt], model=model.strip() or None
    )
    return await _launch(core, Action("start", board, subject="the workflow"), in_order(start=start))


@intent
async def open_board_folder(core: Core, board: str, place: Literal["terminal", "editor"]) -> None:
    """Open a board's folder in the editor, or a new chat there in a terminal."""
    folder = core[Boards].require(board).folder
    if place == "terminal":
        steps = in_order(
            open=verbs.OpenTerminal(folder), start=verbs.AwaitChat("open", folder, in_editor=False)
        )
        await begin(core, Action("open", board, subject="a terminal"), steps)
    else:
        editor = await core[Editors].chosen()
        await begin(
            core,
            Action("open", board, subject=editor.label),
            in_order(open=verbs.OpenEditor(editor.id, folder)),
        )
