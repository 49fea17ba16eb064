"""Starting, steering and opening agents."""

from functools import partial

from talkboard.agents import locked, opening
from talkboard.agents.background import Background
from talkboard.context import Context
from talkboard_wire import agents as wire


def install(context: Context) -> None:
    """Register this feature's calls and verbs."""
    background = Background(context)
    context.verb(wire.StartAgent, background.start)
    context.verb(wire.ResumeAgent, background.resume)
    context.verb(wire.StopAgent, background.stop)
    context.verb(wire.RestartAgent, background.restart)
    context.verb(wire.DeleteAgent, background.delete)
    context.call(wire.ReadScreen, background.screen)
    context.verb(wire.WriteHandoff, partial(locked.write_handoff, context))
    context.verb(wire.EndChat, partial(opening.end_chat, context))
    context.verb(wire.OpenTerminal, partial(opening.open_terminal, context))
    context.verb(wire.OpenEditor, partial(opening.open_editor, context))
    context.verb(wire.AwaitChat, partial(opening.await_chat, context, set()))
    context.call(wire.FindLaunchers, opening.find_launchers)
