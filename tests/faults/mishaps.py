"""The faults. Each touches only the scene's own processes and files."""

import os
import resource
import shlex
import shutil
import subprocess
from contextlib import contextmanager, suppress
from functools import cache

import psutil

from faults.scene import COMMAND
from rig.chats import wait_for

MINUTE = 60_000
UNLIMITED = (resource.RLIM_INFINITY, resource.RLIM_INFINITY)
LIMIT_WATCHES = "echo {} > /proc/sys/user/max_inotify_watches"  # counts in the present user namespace alone


def _own_namespace(script):
    return ["unshare", "--user", "--map-root-user", "sh", "-c", script]


@cache
def can_limit_watches():
    command = _own_namespace(LIMIT_WATCHES.format(1))
    return bool(shutil.which("unshare")) and not subprocess.run(command, capture_output=True).returncode


def _work_through(scene):
    """Users go on while something is wrong."""
    for user in scene.users:
        scene.collect(user)
    scene.work()
    scene.users[0].pause(scene.dice.randrange(200))


def kill_bridge(scene):
    scene.bridge.kill()
    if scene.dice.random() < 0.5:
        _work_through(scene)
    scene.bridge.start()


def kill_relay(scene):
    for child in psutil.Process(scene.bridge.pid).children():
        with suppress(psutil.NoSuchProcess):
            if "SendMessage" in child.cmdline():
                child.kill()


@contextmanager
def _crash(scene):
    user = scene.dice.choice(scene.users)
    if scene.dice.random() < 0.5:
        scene.collect(user)
    kept, worker = user.kept(), wait_for(user.worker, "the worker")
    yield user
    scene.ledger.crashed(user, kept)
    wait_for(lambda: user.worker() not in (None, worker), "another worker", 90)
    user.wait("live", "away")
    user.shift_clock(scene.shift)


def kill_worker(scene):
    with _crash(scene) as user:
        user.kill_worker()
        scene.collect(user)
        user.revive_worker()


def kill_tab(scene):
    with _crash(scene) as user:
        user.kill_tab()
        scene.begun[user] = []


def fill_disk(scene):
    """No file of the bridge's can grow past a few bytes. Another fault may come meanwhile."""
    room, meanwhile = scene.dice.choice([0, 300, 3000]), scene.dice.choice([None, kill_worker, kill_tab])
    resource.prlimit(scene.bridge.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    scene.work()
    scene.users[0].pause(scene.dice.randrange(300))
    if meanwhile:
        meanwhile(scene)
    for process in (psutil.Process(scene.bridge.pid), *scene.sandbox.processes()):  # children inherit it
        with suppress(ProcessLookupError):
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, UNLIMITED)


def exhaust_watches(scene):
    """Until its next death, the bridge runs in a user namespace that allows next to no watches."""
    script = f'{LIMIT_WATCHES.format(scene.dice.choice([0, 2, 5]))} && exec {shlex.join(COMMAND)} "$@"'
    scene.bridge.stop()
    scene.bridge.command = [*_own_namespace(script), "sh"]
    scene.bridge.start()
    scene.bridge.command = list(COMMAND)
    user = scene.users[0]
    wait_for(lambda: "watches are used up" in str(user.see("overview")["troubles"]), "word of the watches")


@contextmanager
def _stopped(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.suspend()
    try:
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def sleep(scene):
    """The bridge and the chats stand still, and wake up to a later time."""
    with _stopped([psutil.Process(scene.bridge.pid), *scene.sandbox.processes()]):
        scene.jump(scene.dice.choice([1, 5, 90]) * MINUTE)
        scene.users[0].pause(scene.dice.randrange(500))


@contextmanager
def _transcript(scene):
    """Some chat's file, with its writer held still."""
    chat = scene.dice.choice([*scene.chats, *scene.stand_ins])
    paths = sorted(scene.sandbox.config.glob(f"projects/*/{chat.session_id}.jsonl"))
    with _stopped([psutil.Process(chat.pid)]):
        if not paths:
            chat = scene.stand_ins[0]
        yield chat, paths[0] if paths else chat.path


def truncate_transcript(scene):
    with _transcript(scene) as (_, path):
        os.truncate(path, int(path.stat().st_size * scene.dice.choice([0, scene.dice.random()])))


def replace_transcript(scene):
    """With some of its lines, in place or by a rename."""
    with _transcript(scene) as (_, path):
        lines = path.read_bytes().splitlines(keepends=True)
        draft = scene.dice.choice([path, path.with_suffix(".new")])
        draft.write_bytes(b"".join(lines[int(len(lines) * scene.dice.random() / 2) :]))
        draft.replace(path)


def move_transcript(scene):
    """To another project's folder, as when a chat enters a worktree."""
    chat = scene.dice.choice(scene.stand_ins)
    folder = scene.sandbox.config / f"projects/elsewhere-{scene.dice.randrange(3)}"
    folder.mkdir(exist_ok=True)
    chat.path = chat.path.replace(folder / chat.path.name)


def delete_transcript(scene):
    """As Claude Code's own cleaning does. A stand-in starts another when it next writes."""
    chat = scene.dice.choice(scene.stand_ins)
    chat.path.unlink(missing_ok=True)
    scene.users[0].pause(scene.dice.randrange(100))
    chat.prompt("Start again.")


def available():
    """Every kind of fault that this machine allows."""
    kills = [kill_bridge, kill_relay, kill_worker, kill_tab]
    files = [fill_disk, truncate_transcript, replace_transcript, move_transcript, delete_transcript]
    return [*kills, *files, sleep, *([exhaust_watches] if can_limit_watches() else [])]
