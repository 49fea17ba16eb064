"""`talkboard doctor`: what is wrong and what to do. It prints no secret and no conversation."""

import argparse
import asyncio
import os
import socket
import tempfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from talkboard import VERSION
from talkboard.context import Context
from talkboard.disk import private_folder, write_atomically
from talkboard.failure import Failure, cause_of
from talkboard.files.registry import Registry
from talkboard.files.roots import Roots
from talkboard.local import lock_or_ask
from talkboard.settings import HOST, Settings
from talkboard.static import NOT_BUILT
from talkboard.troubles import claude_version, config_problem
from talkboard.watching import Watcher

Findings = list[tuple[bool, str]]

FEATURES = ("relay", "mod", "agents")  # each may have a `doctor.check(context)`
EVENT_SECONDS = 5


def main(argv: list[str]) -> int:
    """Print one line for each finding. The status is 1 if anything is wrong."""
    argparse.ArgumentParser("talkboard doctor", description="Check what talkboard needs.").parse_args(argv)
    print(f"talkboard {VERSION}")
    return 0 if asyncio.run(_examine(Settings.read(os.environ))) else 1


async def _examine(settings: Settings) -> bool:
    context = Context(settings)
    checks = [("data", _data), ("claude", _claude), ("config", _config), ("watches", _watches)]
    checks += [("app", _app), ("bridge", _bridge)]
    for name in FEATURES:
        if find_spec(module := f"talkboard.{name}.doctor"):
            checks.append((name, import_module(module).check))
    healthy = True
    try:
        for name, check in checks:
            try:
                findings = await check(context)
            except (Failure, OSError) as failure:
                findings = [(False, str(failure))]
            for fine, text in findings:
                print(f"{'ok' if fine else 'PROBLEM':<8}{name:<9}{text}", flush=True)
                healthy &= fine
    finally:
        await context.stop()
    return healthy


async def _data(context: Context) -> Findings:
    folder = context.settings.data
    try:
        write_atomically(folder / "doctor", b"Can this be written?")
        (folder / "doctor").unlink()
        private_folder(context.settings.runtime)
    except OSError as error:
        return [(False, f"Cannot write in {folder}: {cause_of(error)}. TALKBOARD_DATA names another.")]
    return [(True, f"{folder} can be written.")]


async def _claude(context: Context) -> Findings:
    return [(True, f"Claude Code {await claude_version(context)} is at {context.settings.claude()}.")]


async def _config(context: Context) -> Findings:
    roots = Roots(context.settings)
    Registry(context, roots, lambda _: None).scan()
    own = os.path.realpath(context.settings.runtime)  # where the relay of a running bridge works
    chats = [process for process in context.chats.processes.values() if process.text("cwd") != own]
    findings: Findings = []
    for folder in roots.configs.values():
        running = sum(chat.config == folder for chat in chats)
        problem = config_problem(folder)
        findings.append((not problem, problem or f"{folder} can be read. Running chats: {running}."))
    return findings


async def _watches(context: Context) -> Findings:
    watcher = Watcher(context)
    seen = asyncio.Event()
    with tempfile.TemporaryDirectory() as folder:
        watcher.watch(Path(folder), lambda _: seen.set())
        Path(folder, "change").touch()
        try:
            await asyncio.wait_for(seen.wait(), EVENT_SECONDS)
        except TimeoutError:
            return [(False, "A changed file sent no event, so the board may lag. Reload it to catch up.")]
        troubles = [(False, trouble.message) for trouble in context.troubles().troubles]
    return troubles or [(True, "Changes to files are noticed.")]


async def _app(context: Context) -> Findings:
    build = context.settings.build()
    return [(False, NOT_BUILT) if build == "none" else (True, f"Build {build} is in place.")]


async def _bridge(context: Context) -> Findings:
    settings = context.settings
    with lock_or_ask(settings, "/status") as answer:
        running = answer
    if running:
        findings = [(True, f"It runs on port {running['port']}, as process {running['pid']}.")]
        if running["build"] != settings.build():
            findings.append((False, "It is of another version than this command. Restart it."))
        return findings + [(False, message) for message in running["troubles"]]
    try:
        socket.create_server((HOST, settings.port)).close()
    except OSError:
        return [(False, f"It is not running, and port {settings.port} is taken. Choose another with --port.")]
    return [(True, f"It is not running, and port {settings.port} is free.")]
