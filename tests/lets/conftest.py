"""One engine for all the tests that can share it."""

import itertools

import pytest

from rig.lets import Engine, write_unique

_names = itertools.count()


@pytest.fixture(scope="session")
def shared_engine(tmp_path_factory):
    # With a comma in its path, which Deno's flags take for a separator.
    with Engine(tmp_path_factory.mktemp("lets,")) as engine:
        yield engine


@pytest.fixture
def lets(shared_engine):
    """The shared engine, with default settings and nothing unread."""
    (shared_engine.home / "config.json").unlink(missing_ok=True)
    while shared_engine.call("listen", max=200)["events"]:
        pass
    return shared_engine


@pytest.fixture
def new_window(lets):
    """Makes a unique with the domain `demo`, and opens a window of it."""

    def make(files=None, **fields):
        name = f"demo-{next(_names)}"
        folder = write_unique(lets.uniques, name, files, domains=["demo"], **fields)
        window = lets.window(name)
        window.unique, window.folder = name, folder
        return window

    return make


@pytest.fixture
def window(new_window):
    return new_window()
