"""The built app's files."""

import os
from pathlib import Path

from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

CHUNK_BYTES = 2 * 1024 * 1024
NOT_BUILT = "The app is not built. In a checkout of talkboard, start it with ./start.sh."

# Browsers insist on these, and a machine's own table of types may be wrong or lack them.
TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}


class AppFiles(StaticFiles):
    """Files in `assets/` have a hash in their names and are cached for good. The rest go by ETag."""

    def __init__(self, folder: Path) -> None:
        # Installers may link a package's files in from a cache.
        super().__init__(directory=folder, check_dir=False, follow_symlink=True)
        self._index = folder / "index.html"

    async def check_config(self) -> None:
        """A folder that is missing is explained on the page, not raised."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        if path == "." and not self._index.exists():
            return PlainTextResponse(NOT_BUILT, 503)
        response = await super().get_response("index.html" if path == "." else path, scope)
        hashed = path.startswith("assets/")
        response.headers["cache-control"] = "max-age=31536000, immutable" if hashed else "no-cache"
        if isinstance(response, FileResponse):
            response.chunk_size = CHUNK_BYTES
            if kind := TYPES.get(os.path.splitext(path)[1]):
                response.headers["content-type"] = kind
        return response
