"""The view's two ways in: topics that it watches, and intents that it sends.

Each is a function whose first parameter is the core. Its name and the rest of its signature are the
contract, from which the TypeScript types are generated.
"""

import inspect
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

import msgspec

F = TypeVar("F", bound=Callable[..., Any])


class View(msgspec.Struct, frozen=True):
    """Part of what the view draws."""


class Door:
    """A topic or an intent."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    @cached_property
    def arguments(self) -> type[msgspec.Struct]:
        """The function's parameters, as a struct."""
        hints = get_type_hints(self.function, include_extras=True)
        fields: list[Any] = [
            (p.name, hints[p.name]) if p.default is p.empty else (p.name, hints[p.name], p.default)
            for p in list(inspect.signature(self.function).parameters.values())[1:]
        ]
        name = self.function.__name__.title().replace("_", "") + "Args"
        return msgspec.defstruct(name, fields, kw_only=True, forbid_unknown_fields=True)

    @cached_property
    def result(self) -> Any:
        """The type of what it gives."""
        return get_type_hints(self.function)["return"]

    def __call__(self, core: object, arguments: dict[str, Any]) -> Any:
        return self.function(core, **msgspec.structs.asdict(msgspec.convert(arguments, self.arguments)))


TOPICS: dict[str, Door] = {}
INTENTS: dict[str, Door] = {}


def _register(doors: dict[str, Door], function: F) -> F:
    if function.__name__ in TOPICS or function.__name__ in INTENTS:
        raise ValueError(f"two doors are named {function.__name__}")
    doors[function.__name__] = Door(function)
    return function


def topic(function: F) -> F:
    """Let tabs watch a pure function of reactive state. It must return new values, never mutate old ones."""
    return _register(TOPICS, function)


def intent(function: F) -> F:
    """Let tabs call a function, plain or async. Raising `Refused` shows the user its message."""
    return _register(INTENTS, function)
