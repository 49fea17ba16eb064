"""Files that the person pastes, drops or picks. The host names them, and none can run as a page or script."""

import asyncio
import re
import secrets
from io import BytesIO
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

import imagesize  # type: ignore[import-untyped]
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from ..bus.windows import Window
from ..data import MIB, Json, Refusal, now_ms
from ..home import write_file
from .serving import answer, read_body

if TYPE_CHECKING:
    from ..engine import Engine

MAX_UPLOAD_BYTES = 25 * MIB
_OPAQUE = "application/octet-stream"
_EXTENSIONS = {
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
    "image/svg+xml": "svg",
    "text/plain": "txt",
    "application/json": "json",
    "application/pdf": "pdf",
}
_SERVED_AS = {extension: mime for mime, extension in _EXTENSIONS.items()}
_FILE_NAME = re.compile(r"\w[\w-]{0,100}\.(\w{1,10})", re.ASCII)
_INERT = {"content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}


def _dimensions(body: bytes) -> Json:
    try:
        width, height = imagesize.get(BytesIO(body))
    except Exception:  # whatever a damaged header does to the parser, the file is still kept
        return {}
    return {"w": int(width), "h": int(height)} if 0 < width < 1e9 and 0 < height < 1e9 else {}


async def upload(engine: "Engine", request: Request, window: Window) -> Response:
    """Keep a file, and tell Claude where it is."""
    body = await read_body(request, MAX_UPLOAD_BYTES)
    query = request.query_params
    mime = request.headers.get("content-type", "").partition(";")[0].strip().lower()[:100] or _OPAQUE
    source = query["source"] if query.get("source") in ("paste", "drop") else "file"
    suffix = PurePosixPath(query.get("name", "")).suffix[1:].lower()
    extension = _EXTENSIONS.get(mime) or (suffix if re.fullmatch(r"[a-z0-9]{1,10}", suffix) else "bin")
    name = f"{now_ms()}-{source}-{secrets.token_hex(16)}.{extension}"
    path = engine.home / "uploads" / window.unique.name / name
    await asyncio.to_thread(write_file, path, body)
    is_image = mime.startswith("image/")
    media = {
        "path": str(path),
        "url": f"/uploads/{window.unique.name}/{name}",
        **(await asyncio.to_thread(_dimensions, body) if is_image else {}),
        "bytes": len(body),
        "mime": mime,
        "source": source,
        **({"componentId": query["component"][:200]} if query.get("component") else {}),
    }
    engine.uploads.append(media)
    engine.exchange.raise_event(window, "media.image" if is_image else "media.file", media)
    return answer(media)


async def download(engine: "Engine", request: Request) -> Response:
    """One of this port's unique's uploads."""
    unique, name = request.app.state.unique, _FILE_NAME.fullmatch(request.path_params["file"])
    if unique and name and unique.name == request.path_params["name"]:
        path = engine.home / "uploads" / unique.name / name[0]
        if path.is_file():
            return FileResponse(path, headers=_INERT, media_type=_SERVED_AS.get(name[1], _OPAQUE))
    raise Refusal("not found", 404)
