"""Builds the web app into wheels and source archives, and puts the plugins in wheels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUILT = ("bridge/talkboard/app", "mods/lets/talkboard_lets/static")
PLUGINS = ("board", "handoff", "lets")
PLUGIN_PARTS = (".claude-plugin/*.*", ".mcp.json", "hooks/**/*", "skills/**/*")


class AppHook(BuildHookInterface):  # type: ignore[type-arg]
    """An editable install skips it: there, `npm run build` writes the app where the bridge looks."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        # A source archive holds the built app, so installing one needs no Node.
        if not (root / "PKG-INFO").exists():
            self._build_app()
        build_data["artifacts"] += [f"/{folder}" for folder in BUILT]
        if self.target_name == "wheel":
            for name in PLUGINS:
                plugin = root / "mods" / name
                files = (path for part in PLUGIN_PARTS for path in plugin.glob(part) if path.is_file())
                for path in files:
                    inside = path.relative_to(plugin).as_posix()
                    build_data["force_include"][str(path)] = f"talkboard/plugins/{name}/{inside}"

    def _build_app(self) -> None:
        node = shutil.which("node")
        if not node or not shutil.which("npm"):
            self.app.abort("Building talkboard needs Node 20.19 or newer, with npm: https://nodejs.org")
            return
        environment = os.environ | {"TALKBOARD_BUILD_PYTHON": sys.executable}
        if subprocess.run([node, "webapp/build/build.mjs"], cwd=self.root, env=environment).returncode:
            self.app.abort("talkboard's web app could not be built; the cause is above.")
