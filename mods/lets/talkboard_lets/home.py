"""`LETS_HOME`: where things are kept, and how files that several chats share are changed."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import msgspec

from .data import Json, Refusal, decode, encode, shaped

FORMAT = 1


class RunnerConfig(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    """The `runner` block of config.json. A mistyped `enabled` must not leave the runner on."""

    enabled: bool = True
    timeout_ms: int = 30_000
    memory_mb: int = 512
    allow: Json = {}  # where lets 0.7.0 kept consent; it grants nothing here


class StoreConfig(msgspec.Struct):
    """One entry of `stores` in config.json."""

    name: str
    repo: str


class Config(msgspec.Struct):
    """config.json."""

    handoff: Literal["close", "stay"] = "close"
    stores: list[StoreConfig] = []
    runner: RunnerConfig = msgspec.field(default_factory=RunnerConfig)


def home_folder() -> Path:
    """The folder that holds everything lets keeps."""
    return Path(os.environ.get("LETS_HOME") or "~/.lets").expanduser().absolute()


def project_folder() -> Path:
    """The folder that the chat works in."""
    return Path(os.environ.get("CLAUDE_PROJECT_DIR") or ".").resolve()


def read_config(home: Path) -> Config:
    """The settings as they are on disk now."""
    path = home / "config.json"
    return shaped(read_json(path), Config, str(path))


def make_folder(folder: Path) -> Path:
    """Create `folder`, and each missing parent, for this user alone."""
    if not folder.parent.exists():
        make_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def remove_folder(folder: Path) -> None:
    """Delete all that can be of a folder in which a program has worked, however deep or locked it is."""
    pending = [folder]
    for each in pending:
        with suppress(OSError):
            for below in [path for path in each.iterdir() if path.is_dir() and not path.is_symlink()]:
                below.chmod(0o700)
                pending.append(below.rename(folder / secrets.token_hex(8)))
    shutil.rmtree(folder, ignore_errors=True)


def write_file(path: Path, content: bytes) -> None:
    """Replace `path` in one step, readable by this user alone. A link stays one."""
    path = Path(os.path.realpath(path))
    draft = make_folder(path.parent) / f".{secrets.token_hex(8)}.tmp"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_json(path: Path) -> Json:
    """The object in `path`; empty when there is no such file. A damaged file is refused, never replaced."""
    try:
        value = decode(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise Refusal(f"cannot read {path}: {error}. Repair or delete it.", 500) from None
    if not isinstance(value, dict):
        raise Refusal(f"{path} must hold a JSON object. Repair or delete it.", 500)
    return value


def write_json(path: Path, value: Json) -> None:
    """Save `value`, stamped with the format's version."""
    write_file(path, encode({"version": FORMAT, **value}, indent=2) + b"\n")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other engines out of `folder`'s files."""
    from filelock import FileLock  # not needed until something is written

    with FileLock(make_folder(folder) / ".lock", timeout=30, poll_interval=0.005):
        yield


@contextmanager
def editing(path: Path) -> Iterator[Json]:
    """Read, change and save `path`, so that two chats doing so at once lose nothing."""
    with locked(path.parent):
        value = read_json(path)
        yield value
        write_json(path, value)
