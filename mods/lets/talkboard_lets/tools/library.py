"""Tools that list what there is: uniques, saved sessions and the engine's own state."""

import os
from typing import Any, Literal

from msgspec import Struct

from .. import registry
from ..data import Json, Refusal
from ..engine import Engine


class State(Struct):
    what: Literal["windows", "host", "uploads", "uniques", "sessions", "entity", "all"] = "all"


async def state(engine: Engine, args: State) -> Any:
    """Show the engine's state, or one part of it."""
    parts: Json = {
        "windows": engine.exchange.describe_windows,
        "uploads": lambda: list(engine.uploads),
        "uniques": lambda: _rows(engine),
        "sessions": lambda: engine.sessions.newest()[:10],
        "entity": engine.companion.brief,
    }
    if args.what == "all":
        return {"host": await _host(engine), **{name: part() for name, part in parts.items()}}
    return await _host(engine) if args.what == "host" else parts[args.what]()


async def _host(engine: Engine) -> Json:
    origin, exchange, ring = await engine.host.start(), engine.exchange, engine.exchange.ring
    return {
        "origin": origin,
        "port": int(origin.rpartition(":")[2]),
        "pid": os.getpid(),
        "stats": {
            "events": ring.seq,
            "coalesced": ring.coalesced,
            "overflowed": ring.overflowed,
            "commands": exchange.commands_sent,
            "dropped": dict(exchange.windows.dropped),
        },
        "cursors": {name: ring.position(name) for name in ring.cursors},
        "runFile": str(engine.host.run_file),
        "handoff": engine.handoff,
    }


def _rows(engine: Engine) -> list[Json]:
    return [unique.row() for unique in registry.scan(engine.home, engine.project)]


class Uniques(Struct):
    action: Literal["list", "refresh", "info", "defaults"] = "list"
    name: str = ""


async def uniques(engine: Engine, args: Uniques) -> Any:
    """List the uniques that can be opened, or get one's summary and guide (info, name)."""
    if args.action == "info":
        unique = engine.find(args.name)
        return {"summary": unique.summary(), "guide": unique.guide(), "problems": []}
    rows = _rows(engine)
    if args.action != "defaults":
        return rows
    valid = {row["name"]: row for row in rows if row["ok"]}
    report = [
        {"name": name, "status": "present", "version": valid[name]["version"], "dir": valid[name]["dir"]}
        if name in valid
        else {"name": name, "status": "failed", "problems": ["missing from this installation of talkboard"]}
        for name in registry.DEFAULTS
        if args.name in ("", name)
    ]
    return {"report": report, "uniques": rows}


class SessionsArgs(Struct):
    action: Literal["list", "get", "label", "remove"] = "list"
    unique: str = ""
    id: str = ""
    label: str = ""
    limit: int = 10


async def sessions(engine: Engine, args: SessionsArgs) -> Any:
    """Saved window sessions: list, get (unique, id or "last"), label (unique, id, label), remove (unique,
    id)."""
    if args.action == "list":
        return engine.sessions.newest(args.unique)[: max(args.limit, 0)]
    if not args.unique:
        raise Refusal(f"{args.action} needs unique")
    if args.action == "get":
        return engine.sessions.get(args.unique, args.id or "last")
    if not args.id:
        raise Refusal(f"{args.action} needs id")
    if args.action == "label":
        return engine.sessions.label(args.unique, args.id, args.label)
    return {"removed": engine.sessions.remove(args.unique, args.id)}
