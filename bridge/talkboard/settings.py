"""What the environment says: folders, port, model and where Claude Code is."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from talkboard.failure import Failure

HOST = "127.0.0.1"
DEFAULT_PORT = 8791
SOCKET_PATH_BYTES = 100  # macOS takes 104, and Linux 108


@dataclass(frozen=True)
class Settings:
    """Fixed for one run. `Settings.read(os.environ)` makes it."""

    port: int
    home: Path
    data: Path  # boards, plans, keys and logs
    runtime: Path  # private to the user; holds the Unix socket and files that last one run
    configs: tuple[Path, ...]  # Claude Code's config folders; agents start in the first
    lets: Path
    model: str
    app: Path  # the built web app
    environ: Mapping[str, str] = field(repr=False)

    @classmethod
    def read(cls, environ: Mapping[str, str], port: int | None = None) -> "Settings":
        """The settings in `environ`. An empty variable counts as unset."""
        home = Path(environ.get("HOME") or Path.home())
        data = typed_path(environ.get("TALKBOARD_DATA") or _default_data(), home)
        return cls(
            port=port_number(environ.get("TALKBOARD_PORT") or str(DEFAULT_PORT)) if port is None else port,
            home=home,
            data=data,
            runtime=_runtime(data, environ),
            configs=_configs(environ.get("CLAUDE_CONFIG_DIR") or "~/.claude", home),
            lets=typed_path(environ.get("LETS_HOME") or "~/.lets", home),
            model=environ.get("TALKBOARD_MODEL", "").strip() or "haiku",
            app=Path(__file__).parent / "app",
            environ=dict(environ),
        )

    @property
    def origin(self) -> str:
        """The one origin that the app is served from."""
        return f"http://{HOST}" if self.port == 80 else f"http://{HOST}:{self.port}"

    @property
    def socket(self) -> Path:
        """Where local programs reach the bridge. There is one bridge to a data folder."""
        return self.runtime / "bridge.sock"

    def build(self) -> str:
        """The id of the built app as it is on disk now, or `none`."""
        import json

        try:
            return str(json.loads((self.app / "build.json").read_bytes())["build"])
        except (OSError, ValueError, KeyError):
            return "none"

    def claude(self) -> Path:
        """The `claude` command, looked up afresh. Fails with what to do if there is none."""
        from shutil import which

        path = self.environ.get("PATH", os.defpath)
        if named := unquoted(self.environ.get("TALKBOARD_CLAUDE", "")):
            if found := which(typed_path(named, self.home) if os.sep in named else named, path=path):
                return Path(found).absolute()
            raise Failure(f"TALKBOARD_CLAUDE is {named}, which is not a program that can be run.")
        if found := which("claude", path=f"{path}{os.pathsep}{self.home / '.local/bin'}"):
            return Path(found).absolute()
        raise Failure(
            "Claude Code was not found on PATH or in ~/.local/bin. Install it, or set TALKBOARD_CLAUDE."
        )


def unquoted(text: str) -> str:
    """Pasted text without the white space and the pair of quotes around it."""
    text = text.strip().removeprefix("\ufeff")
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”", "‘’") else text


def typed_path(text: str, home: Path) -> Path:
    """A path as people type it, made absolute. Links are left as they are."""
    text = unquoted(text)
    if text == "~" or text.startswith("~/"):
        text = f"{home}{text[1:]}"
    return Path(os.path.expanduser(text)).absolute()


def port_number(text: str) -> int:
    """A port as typed. 0 stands for any free one."""
    digits = unquoted(text)
    if not (digits.isdecimal() and len(digits) <= 5 and int(digits) <= 65535):
        raise Failure(f"The port must be a number from 0 to 65535, not {text!r}.")
    return int(digits)


def _default_data() -> str:
    from platformdirs import user_data_dir

    return user_data_dir("talkboard")


def _configs(text: str, home: Path) -> tuple[Path, ...]:
    whole = typed_path(text, home)
    if os.path.isdir(whole):
        return (whole,)
    parts = unquoted(text).replace(os.pathsep, ",").split(",")
    folders = [typed_path(part, home) for part in parts if part.strip()] or [home / ".claude"]
    by_real_path: dict[str, Path] = {}
    for folder in folders:
        by_real_path.setdefault(os.path.realpath(folder), folder)
    return tuple(by_real_path.values())


def _runtime(data: Path, environ: Mapping[str, str]) -> Path:
    real = Path(os.path.realpath(data))
    if len(bytes(real / "run" / "bridge.sock")) <= SOCKET_PATH_BYTES:
        return real / "run"
    from hashlib import sha256

    name = f"talkboard-{os.getuid()}-{sha256(bytes(real)).hexdigest()[:12]}"
    preferred = Path(environ.get("XDG_RUNTIME_DIR") or "/tmp", name)
    fits = len(bytes(preferred / "bridge.sock")) <= SOCKET_PATH_BYTES
    return preferred if fits and preferred.parent.is_dir() else Path("/tmp", name)
