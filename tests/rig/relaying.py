"""The bridge inside the test's own process, for tests of what its verbs do to real chats."""

import json
from contextlib import contextmanager

import psutil
from anyio.from_thread import start_blocking_portal

from rig.chats import wait_for
from rig.records import new_id
from talkboard.server import Bridge
from talkboard.settings import Settings
from talkboard_wire.plans import PlanState, Step, Submit
from talkboard_wire.relay import Relay


class Relaying:
    def __init__(self, sandbox, portal, context):
        self.sandbox = sandbox
        self.context = context
        self.wait = portal.call  # runs a coroutine function on the bridge's loop
        self._plans = {}
        context.subscribers.append(self._pushed)

    def _pushed(self, event):
        if isinstance(event, PlanState):
            self._plans[event.id] = event

    def call(self, call):
        return self.wait(self.context.calls[type(call)], call)

    def submit(self, *verbs):
        """Start a plan of independent steps."""
        self._plan = new_id()
        self.call(Submit(self._plan, [Step(str(number), verb) for number, verb in enumerate(verbs)]))

    @property
    def steps(self):
        """The steps of the last plan, as they are now."""
        return self._plans[self._plan].steps

    def run(self, *verbs):
        """Run a plan to its end, and return its steps."""
        self.submit(*verbs)
        wait_for(lambda: all(step.ended for step in self.steps), "the plan to end", 120)
        return self.steps

    def tell(self, chat, text):
        """Send one note, and return its step."""
        return self.run(Relay(chat.session_id, text))[0]

    @property
    def relays(self):
        """The registry entries of running relays."""
        entries = self.sandbox.registry()
        return [
            entry for entry in entries if entry.get("name") == "talkboard" and psutil.pid_exists(entry["pid"])
        ]

    @property
    def log(self):
        return list(map(json.loads, (self.context.settings.data / "sent.jsonl").read_bytes().splitlines()))


@contextmanager
def relaying(sandbox, **env):
    """A bridge on the sandbox, with `env` added to its environment. It listens on no port."""
    data = sandbox.home / "data"
    data.mkdir(exist_ok=True)
    settings = Settings.read(sandbox.env | {"TALKBOARD_DATA": str(data)} | env)
    with start_blocking_portal() as portal:
        context = portal.call(Bridge, settings).context
        portal.call(context.start)
        try:
            yield Relaying(sandbox, portal, context)
        finally:
            portal.call(context.stop)
