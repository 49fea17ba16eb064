"""The MCP server on standard input and output. It lives exactly as long as its chat."""

import asyncio
import gc
import importlib.util
import logging
import os
import signal
import sys
from contextlib import suppress
from typing import Any, NoReturn

from . import HOST_VERSION, tools
from .data import encode
from .engine import Engine
from .home import home_folder, project_folder
from .status import remove_leftovers

INSTRUCTIONS = (
    "lets opens interactive windows (uniques) to work in with the user, such as graph for diagrams. "
    "Call open and follow the guide it returns; then loop on listen {wait_ms:90000} and answer "
    "with send or say, until the window closes or is handed off."
)

log = logging.getLogger(__name__)


def _defer_package(name: str) -> None:
    """Let a package's modules be imported without its `__init__`, which runs if one of its names is used."""
    spec = importlib.util.find_spec(name)
    assert spec and spec.loader
    package, loader = importlib.util.module_from_spec(spec), spec.loader

    def finish_import(attribute: str) -> Any:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = finish_import
    sys.modules.setdefault(name, package)


async def _serve() -> NoReturn:
    # These two import the SDK's client and its high-level server: 10 MB, and a quarter of the start-up.
    _defer_package("mcp")
    _defer_package("mcp.server")
    from mcp.server.lowlevel.server import Server
    from mcp.server.stdio import stdio_server
    from mcp_types import CallToolRequestParams, CallToolResult, ListToolsResult, TextContent, Tool

    engine = Engine(home_folder(), project_folder())

    async def list_tools(_context: Any, _params: Any) -> ListToolsResult:
        return ListToolsResult(tools=[Tool.model_validate(tool) for tool in tools.describe()])

    async def call_tool(_context: Any, params: CallToolRequestParams) -> CallToolResult:
        result, failed = {"error": f"there is no tool called {params.name}"}, True
        try:
            if params.name in tools.TOOLS:
                result, failed = await tools.call(engine, params.name, params.arguments or {}), False
        except Exception as error:
            log.exception("%s failed", params.name)
            result = {"error": f"{type(error).__name__}: {error}"}
        return CallToolResult(
            content=[TextContent(type="text", text=encode(result).decode())], is_error=failed
        )

    def leave(status: int = 0) -> NoReturn:
        try:
            engine.close()
        finally:
            os._exit(status)  # a thread may still be blocked on standard input

    loop = asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        with suppress(AttributeError, NotImplementedError):  # Windows
            loop.add_signal_handler(getattr(signal, name), leave)
    server = Server(
        "lets",
        version=HOST_VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    gc.freeze()
    gc.enable()
    engine.status.touch()
    loop.call_later(1, remove_leftovers, engine.home)
    try:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())
    except Exception:
        log.exception("the connection to the chat broke")
        leave(1)
    leave()


def serve() -> NoReturn:
    """Run the engine until its chat ends."""
    gc.disable()  # importing makes many objects and no garbage
    logging.basicConfig(level=logging.DEBUG if os.environ.get("LETS_DEBUG") else logging.WARNING)
    asyncio.run(_serve())
