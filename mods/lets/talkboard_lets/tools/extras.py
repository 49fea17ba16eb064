"""The router, the store and the runner as tools."""

import asyncio
from contextlib import aclosing
from typing import Any, Literal

from msgspec import Struct

from ..bus.envelope import Command
from ..data import Json, Refusal, now_ms, shaped
from ..engine import Engine

OUTPUT_KEPT = 8000


class Plan(Struct):
    tasks: list[Json] = []
    report: list[Json] = []


async def plan(engine: Engine, args: Plan) -> Json:
    """Choose a model for each task and group them in parallel waves. Task: {id,title,kind?(docs,code-edit,
    research,security…),complexity?,risk?(1-5),size?(s,m,l,xl),depends?,needsJudgment?,userFacing?,minModel?,
    estTokens?}. report: [{kind,model,ok,tokens?}] teaches it. The board can start the plan as a team."""
    from .. import router

    tasks = [
        shaped(raw, router.Task, f"task {raw.get('id', number)}") for number, raw in enumerate(args.tasks, 1)
    ]
    outcomes = [shaped(raw, router.Outcome, "report") for raw in args.report]
    router.waves_of(tasks)  # a refused call must not count its report, since it will be made again
    ledger = router.update_ledger(engine.home, outcomes)
    made = router.make_plan(tasks, ledger) if tasks else None
    if made:
        engine.plan = {"at": now_ms(), **{key: made[key] for key in ("waves", "tasks", "budget")}}
    return {"plan": made, "reported": len(outcomes), "ledgerEntries": len(ledger)}


class StoreArgs(Struct):
    action: Literal[
        "search", "inspect", "install", "update", "remove", "installed", "sync", "stores", "add_store"
    ]
    query: str = ""
    name: str = ""
    path: str = ""
    ref: str = ""
    sha: str = ""
    repo: str = ""
    confirm: bool = False
    force: bool = False


async def store(engine: Engine, args: StoreArgs) -> Any:
    """Find and install uniques from git. name: a store entry or a git URL (with path, ref, sha). inspect
    first; install and update need confirm, and then wait for the user to agree in their browser."""
    shop = engine.store
    if args.action in ("install", "update"):
        if not args.confirm:
            raise Refusal(
                f"{args.action} needs confirm:true. Inspect it, and tell the user what it is first."
            )
        if args.action == "install":
            staged = await asyncio.to_thread(shop.staged, args.name, args.path, args.ref, args.sha)
        else:
            staged = await asyncio.to_thread(shop.stage_update, args.name, args.ref, args.sha)
        if shop.is_current(staged):
            return shop.receipt(staged) | {"upToDate": True}
        if not await engine.host.consent.ask(shop.question(staged, args.force)):
            raise Refusal("the user refused")
        return await asyncio.to_thread(shop.install, staged, args.force)
    actions: Json = {
        "search": lambda: shop.catalog.search(args.query),
        "inspect": lambda: shop.inspect(args.name, args.path, args.ref, args.sha).report(),
        "remove": lambda: shop.remove(args.name, args.force),
        "installed": shop.installed,
        "sync": shop.catalog.sync,
        "stores": shop.catalog.stores,
        "add_store": lambda: shop.catalog.add(args.name, args.repo),
    }
    return await asyncio.to_thread(actions[args.action])


class Run(Struct):
    lang: str
    code: str
    stdin: str = ""
    timeout_ms: int | None = None
    to: str | None = None
    emit: str | None = None
    run: str | None = None


async def run(engine: Engine, args: Run) -> Json:
    """Run python, javascript or typescript in a sandbox with no network or outside files. With to and emit,
    the output also streams to that window as commands of type emit."""
    from ..runner import Job

    job = Job(args.lang, args.code, args.stdin, args.timeout_ms, args.run)
    output = {"stdout": "", "stderr": ""}
    seq = 0
    async with aclosing(engine.runner.run(job)) as lines:
        async for line in lines:
            if line.get("stream") in output:
                output[line["stream"]] = (output[line["stream"]] + line["text"])[-OUTPUT_KEPT:]
            if args.to and args.emit:
                data = {"stream": "system", "text": "", **line, "seq": seq}
                engine.exchange.post(Command(args.emit, data, args.to), "claude")
                seq += 1
    return {key: value for key, value in line.items() if key not in ("run", "done")} | output
