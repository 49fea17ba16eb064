"""The routes that need no token: a unique's files and the SDK."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response

from .. import HOST_VERSION, manifest, registry
from ..data import Refusal
from ..manifest import Unique
from .serving import answer

if TYPE_CHECKING:
    from ..engine import Engine

# Python's own table and these, never the system's, which can call a script plain text.
_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".md": "text/markdown",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


async def index(engine: "Engine", request: Request) -> Response:
    """What is here."""
    names = [unique.name for unique in registry.scan(engine.home, engine.project) if not unique.problems]
    return answer({"lets": HOST_VERSION, "uniques": names, "windows": len(engine.exchange.windows.open)})


async def health(engine: "Engine", request: Request) -> Response:
    """A sign of life."""
    return answer({"ok": True, "version": HOST_VERSION, "port": request.url.port})


async def add_slash(engine: "Engine", request: Request) -> Response:
    """A unique's relative links need its address to end in a slash."""
    name = engine.find(request.path_params["name"]).name
    query = f"?{request.url.query}" if request.url.query else ""
    return RedirectResponse(f"/u/{name}/{query}", 302)


async def unique_file(engine: "Engine", request: Request) -> Response:
    """A file of this port's unique. Asking for another unique leads to that one's port."""
    name, path = request.path_params["name"], request.path_params["path"]
    own: Unique | None = request.app.state.unique
    if own is None or own.name != name:
        origin = await engine.host.origin_of(engine.find(name))
        return RedirectResponse(request.url.replace(netloc=origin.removeprefix("http://")), 302)
    unique = manifest.load(own.folder, own.source)  # its author may be editing it
    if unique.problems or "entry" not in unique.manifest:
        raise Refusal(f"the unique {name} is invalid", 404, problems=unique.problems)
    entry = Path(unique.manifest["entry"])
    return _send(unique.folder, [entry] if path in ("", "index.html") else [entry.parent / path, Path(path)])


async def shipped_file(engine: "Engine", request: Request) -> Response:
    """A file of the SDK or the artwork."""
    return _send(registry.STATIC / request.scope["path"].split("/")[1], [Path(request.path_params["path"])])


def _send(folder: Path, candidates: Sequence[Path]) -> Response:
    """The first candidate that is a file, as long as it is really in `folder` and not hidden."""
    for candidate in candidates:
        real = manifest.inside(folder, candidate)
        if real is None:
            raise Refusal("that path leaves the folder", 403)
        parts = (*candidate.parts, *real.relative_to(folder).parts)
        hidden = any(part.startswith(".") and part != ".." for part in parts)
        if not hidden and all(len(part.encode()) < 256 for part in parts) and real.is_file():
            return FileResponse(
                real, media_type=_TYPES.get(candidate.suffix.lower(), "application/octet-stream")
            )
    raise Refusal("not found", 404)
