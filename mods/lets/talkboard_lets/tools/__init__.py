"""The twelve tools. Each is a function, a struct of its arguments, and a docstring that the model reads."""

import inspect
from typing import Any, get_type_hints

import msgspec

from ..data import Json, Refusal, shaped
from ..engine import Engine
from . import entity, extras, library, windows

TOOLS: dict[str, Any] = {
    "open": windows.open_unique,
    "listen": windows.listen,
    "send": windows.send,
    "say": windows.say,
    "query": windows.query,
    "state": library.state,
    "uniques": library.uniques,
    "sessions": library.sessions,
    "entity": entity.entity,
    "plan": extras.plan,
    "store": extras.store,
    "run": extras.run,
}
_ARGUMENTS: dict[str, Any] = {name: get_type_hints(tool)["args"] for name, tool in TOOLS.items()}


def _lean(schema: Json) -> Json:
    """A field's schema without the parts that only cost tokens."""
    options = [option for option in schema.get("anyOf", []) if option != {"type": "null"}]
    lean = {key: value for key, value in schema.items() if key not in ("anyOf", "default")}
    if schema.get("default"):
        lean["default"] = schema["default"]
    return lean | (options[0] if len(options) == 1 else {"anyOf": options} if options else {})


def describe() -> list[Json]:
    """Name, description and input schema of each tool."""
    _, schemas = msgspec.json.schema_components(_ARGUMENTS.values())
    described = []
    for name, tool in TOOLS.items():
        schema = schemas[_ARGUMENTS[name].__name__]
        properties = {key: _lean(field) for key, field in schema["properties"].items()}
        described.append(
            {
                "name": name,
                "description": " ".join((inspect.getdoc(tool) or "").split()),
                "inputSchema": {"type": "object", "properties": properties, "required": schema["required"]},
            }
        )
    return described


async def call(engine: Engine, name: str, arguments: Json) -> Any:
    """Run a tool. An expected failure is a result like any other."""
    try:
        return await TOOLS[name](engine, shaped(arguments, _ARGUMENTS[name], "arguments"))
    except Refusal as refusal:
        return refusal.body
    finally:
        engine.status.touch()
