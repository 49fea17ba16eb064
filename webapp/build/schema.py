"""Prints the core's topics, intents and views as one JSON schema, with the constants that the view shares."""

import json
from typing import Any

import msgspec

import talkboard_core.app  # noqa: F401 (registers every topic and intent)
from talkboard_core.agents.starting import MOST_WORKFLOW_AGENTS
from talkboard_core.boards.shapes import CARD_HEIGHT, CARD_WIDTH
from talkboard_core.kernel.doors import INTENTS, TOPICS, Door, View
from talkboard_core.teams.shapes import MOST_MEMBERS

Schema = dict[str, Any]


def record(properties: dict[str, Schema]) -> Schema:
    """An object that has exactly these properties."""
    return {"type": "object", "properties": properties, "required": list(properties)}


def subclasses(base: type) -> list[type]:
    """All classes below `base`."""
    direct: list[type] = base.__subclasses__()
    return [kind for child in direct for kind in (child, *subclasses(child))]


def schema() -> Schema:
    """A field with a default may be left out of arguments, but results always have it."""
    doors: dict[str, Door] = dict(sorted((TOPICS | INTENTS).items()))
    results = [door.result for door in doors.values()] + subclasses(View)
    arguments = [door.arguments for door in doors.values()]
    schemas, definitions = msgspec.json.schema_components(arguments + results)
    sent = msgspec.json.schema_components(results)[1]
    for name, definition in definitions.items():
        definition["title"] = name
        if name in sent and "properties" in definition:
            definition["required"] = list(definition["properties"])
    contracts = {
        name: record({"args": schemas[index], "value": schemas[len(doors) + index]})
        for index, name in enumerate(doors)
    }
    for name, group in (("Topics", TOPICS), ("Intents", INTENTS)):
        definitions[name] = record({door: contracts[door] for door in sorted(group)})
    return record({name: {"$ref": f"#/$defs/{name}"} for name in definitions}) | {"$defs": definitions}


if __name__ == "__main__":
    constants = {
        "CARD_WIDTH": CARD_WIDTH,
        "CARD_HEIGHT": CARD_HEIGHT,
        "MOST_MEMBERS": MOST_MEMBERS,
        "MOST_WORKFLOW_AGENTS": MOST_WORKFLOW_AGENTS,
    }
    print(json.dumps({"schema": schema(), "constants": constants}))
