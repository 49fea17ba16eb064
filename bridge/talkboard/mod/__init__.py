"""The socket of the board's mod, and what the user sends to a chat."""

import asyncio

from talkboard.context import Context
from talkboard.mod import plugins
from talkboard.mod.answers import Answers
from talkboard.mod.images import Images
from talkboard.mod.links import Links
from talkboard.mod.orders import Orders
from talkboard.mod.plugins import plugin_folder
from talkboard.mod.routes import Routes
from talkboard_wire import mod as wire

__all__ = ["install", "plugin_folder"]


def install(context: Context) -> None:
    """Register this feature's calls, verbs and routes."""
    links = Links(context.publish)
    orders = Orders(context, links)
    answers = Answers(context, links)
    images = Images(context)
    routes = Routes(context, links, orders)

    async def find_mod(_: wire.FindMod) -> bool:
        entry = plugins.BOARD.among(await plugins.installed(context))
        return bool(entry and entry.get("enabled", True))

    async def install_mod(_: wire.InstallMod) -> None:
        await asyncio.to_thread(plugin_folder, context.settings)
        await plugins.install(context, plugins.BOARD)

    context.verb(wire.ModPrompt, orders.prompt)
    context.verb(wire.ModCommand, orders.command)
    context.verb(wire.ModInterrupt, orders.interrupt)
    context.verb(wire.ModModel, orders.model)
    context.call(wire.Suggest, orders.suggest)
    context.call(wire.Answer, answers.answer)
    context.call(wire.SetAnswering, answers.turn)
    context.call(wire.StoreImage, images.store)
    context.call(wire.FindMod, find_mod)
    context.call(wire.InstallMod, install_mod)
    context.replay(links.present)
    context.replay(lambda: [wire.ModSetup(answers.on)])
    context.on_start(routes.open)
    context.on_stop(routes.close)
    context.spawn(plugins.keep_current(context))
    context.spawn(images.sweep_hourly())
