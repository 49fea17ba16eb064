"""For people who write uniques: a starting point, and a check."""

from collections.abc import Iterator
from pathlib import Path

from . import manifest
from .bus.envelope import TYPE
from .data import Refusal
from .manifest import Unique

_TEMPLATE = Path(__file__).with_name("template")
_PLACEHOLDER = "starter"


def create(name: str, parent: Path) -> Path:
    """Make a small working unique in `parent/name`."""
    if not manifest.NAME.fullmatch(name):
        raise Refusal(
            "a unique's name is 2 to 32 lowercase letters, digits or dashes, starting with a letter"
        )
    domain = name.replace("-", "_")[:24]
    domain = f"my_{domain}" if domain in manifest.RESERVED else domain
    folder = parent / name
    if folder.exists():
        raise Refusal(f"{folder} exists already")
    folder.mkdir(parents=True)
    for source in _TEMPLATE.iterdir():
        # In the template, "starter." and the `domains` list hold the domain, and the rest the name.
        text = (
            source.read_text("utf-8")
            .replace(f"{_PLACEHOLDER}.", "\0.")
            .replace(f'["{_PLACEHOLDER}"]', '["\0"]')
        )
        (folder / source.name).write_text(text.replace(_PLACEHOLDER, name).replace("\0", domain), "utf-8")
    return folder


def warnings_for(unique: Unique) -> Iterator[str]:
    """What is probably a mistake in a valid unique, though it will load."""
    about = unique.manifest
    declared = {**about.get("events", {}), **about.get("commands", {})}
    named = [about.get("guide"), about.get("icon"), *(item.get("schema") for item in declared.values())]
    yield from (f"{path} does not exist" for path in named if path and not (unique.folder / path).is_file())
    if "guide" not in about:
        yield "there is no guide, so Claude knows only the summaries in the manifest"
    for kind in about.get("commands", {}):
        if not TYPE.fullmatch(kind):
            yield f"the send tool will refuse {kind}: a type is 2 to 5 lowercase words joined by dots"
    for role, kind in about.get("session", {}).items():
        if kind.partition(".")[0] not in about["domains"]:
            yield f"session.{role} ({kind}) does not start with a declared domain"
