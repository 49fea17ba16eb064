"""The whole core, with every feature."""

import importlib
import pkgutil
from collections.abc import Callable

import talkboard_core
from talkboard_core.kernel import Core, Service

# Importing a feature's modules registers its topics, intents and services.
for _module in pkgutil.walk_packages(talkboard_core.__path__, "talkboard_core."):
    if _module.name.count(".") > 1:
        importlib.import_module(_module.name)


def make_core(now: int, new_id: Callable[[], str]) -> Core:
    """A core that has seen nothing yet."""
    return Core(now, new_id, Service.__subclasses__())
