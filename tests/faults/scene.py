"""The product at work: real chats that talk, stand-ins that write, and two users who edit one board."""

import itertools
import json
import sys
from contextlib import suppress
from pathlib import Path

from bench.history import MB, History
from faults.ledger import Ledger
from faults.user import User
from rig.bridge import Bridge
from rig.chats import wait_for

COMMAND = (sys.executable, str(Path(__file__).parent / "shifted.py"))
STAND_INS = 4


class Scene:
    """Every random choice comes from `dice`. `cleanup` is an ExitStack."""

    def __init__(self, sandbox, api, playwright, dice, cleanup):
        self.sandbox, self.api, self.dice, self._playwright = sandbox, api, dice, playwright
        self.chats = sandbox.start_named("alice", "bob")
        self.stand_ins = [sandbox.fake(f"stand-in-{number}") for number in range(STAND_INS)]
        self._write_history(*self.stand_ins[:2])
        self.shift = 0  # how far the product's clocks are ahead, in milliseconds
        self._shift_file = sandbox.home / "clock-shift"
        self._shift_file.touch()
        env = sandbox.env | {"CLOCK_SHIFT": str(self._shift_file)}
        self.bridge = cleanup.enter_context(Bridge(env, sandbox.project, command=COMMAND))
        self.serial = itertools.count()
        self.users = [cleanup.enter_context(self.new_user()) for _ in range(2)]
        self.board = self.users[0].do("open_folder", folder=str(sandbox.project))
        self.cards = [chat.session_id for chat in (*self.chats, *self.stand_ins)]
        self.ledger = Ledger()
        self.begun = {user: [] for user in self.users}
        self.started = set()  # the agents that a user was told had started
        self._stopped = set()
        for user in self.users:
            wait_for(lambda user=user: len(self.view(user)["cards"]) == len(self.cards), "the cards")
        wait_for(lambda: len(self.stored().get("cards", ())) == len(self.cards), "the board to be saved")
        self.ledger.settle(self.fields())

    def _write_history(self, one, other):
        """Enough that it is searched in the background, where faults can catch it halfway."""
        histories = [History(one), History(other)]
        for megabytes in range(1, 7):
            for history in histories:
                history.grow_to(megabytes * MB)
            other.receive(one.send(other, f"old message {megabytes}"))

    def new_user(self):
        profile = self.sandbox.home.parent / f"profile-{next(self.serial)}"
        user = User(self._playwright, profile, self.bridge.fresh_url())
        user.wait("live")
        user.shift_clock(self.shift)
        return user

    def jump(self, milliseconds):
        """Put the clocks of the bridge and the workers ahead."""
        self.shift += milliseconds
        with self._shift_file.open("r+b") as file:
            file.truncate(self.shift)
        for user in self.users:
            user.shift_clock(self.shift)

    def view(self, user):
        return user.see("board", board=self.board) or {"cards": {}}

    def stored(self):
        """The board as the disk has it, which must always be whole."""
        with suppress(FileNotFoundError):
            return json.loads((self.bridge.data / f"documents/boards/{self.board}.json").read_bytes())
        return {}

    def fields(self):
        """What users edit, as it is on disk."""
        board = self.stored()
        pairs = [f"{source}>{target}" for source, target in itertools.permutations(self.cards, 2)]
        reasons = {pair: board["arrows"].get(pair, {}).get("reason") for pair in pairs}
        return (
            {"name": board["name"]} | {card: board["cards"][card]["title"] for card in self.cards} | reasons
        )

    # Work

    def work(self):
        """Start a little of everything, and wait for none of it."""
        self.ledger.seen_on_disk(self.fields())
        self._talk()
        if self.dice.random() < 0.3:
            text, card = f"typed-{next(self.serial)}.", self.dice.choice(self.cards[:2])
            message = {"board": self.board, "cards": [card], "text": text, "images": {}}
            self.dice.choice(self.users).send_off(text, "send_message", **message)
        for user in self.dice.sample(self.users, 2):
            self.dice.choice([self._rename, self._rename, self._rewire, self._notify])(user)

    def collect(self, user):
        """Learn how a user's intents ended."""
        for done, reply in zip(self.begun[user], user.answers(), strict=True):
            done(_sound(reply))
        self.begun[user] = []

    def _talk(self):
        one, other = self.dice.sample(self.stand_ins, 2)
        other.receive(one.send(other, f"message {next(self.serial)}"))
        other.reply(f"reply {next(self.serial)}")
        one.status(self.dice.choice(["busy", "idle"]))
        if self.dice.random() < 0.4:
            one, other = self.dice.sample(self.chats, 2)
            one.call("SendMessage", to=other.address, message=f"word {next(self.serial)}")

    def _edit(self, user, key, value, intent, **args):
        write = self.ledger.begin(key, user, value)

        def done(reply):
            write.confirmed = reply["op"] == "done"
            if reply["op"] == "failed":
                self.ledger.refused(key, write)

        self.begun[user].append(done)
        user.begin(intent, board=self.board, **args)

    def _value(self):
        return f"edit-{next(self.serial)}."

    def _rename(self, user):
        """Both users go for the same few fields."""
        value, card = self._value(), self.dice.choice([None, *self.cards[1:3]])
        if card:
            self._edit(user, card, value, "rename_card", card=card, title=value)
        else:
            self._edit(user, "name", value, "rename_board", name=value)

    def _rewire(self, user):
        pair = self.dice.sample(self.cards[2:], 2)
        self._change_arrow(user, *pair, tell=False)

    def _notify(self, user):
        self._change_arrow(user, *self.cards[:2], tell=True)

    def _change_arrow(self, user, *pair, tell):
        """Each user has one direction, since an arrow that both draw at once is drawn once."""
        source, target = sorted(pair, reverse=user is self.users[0])
        arrow, value, remove = f"{source}>{target}", self._value(), self.dice.random() < 0.3
        if arrow not in self.view(user)["arrows"]:
            notes = dict.fromkeys(("source_note", "target_note"), value if tell else None)
            self._edit(user, arrow, value, "connect", source=source, target=target, reason=value, **notes)
        elif remove:
            self._edit(user, arrow, None, "disconnect", arrow=arrow, tell=tell)
        else:
            self._edit(user, arrow, value, "set_reason", arrow=arrow, reason=value, tell=tell)

    def launch(self):
        """Have a user ask for a background agent."""
        name = f"agent-{next(self.serial)}"
        agent = {"prompt": "SAY done", "folder": str(self.sandbox.project), "name": name, "model": ""}
        agent |= {"effort": None, "mode": None, "ultracode": False, "place": "background"}
        self.dice.choice(self.users).send_off(name, "start_agent", board=self.board, agent=agent, images=[])

    def finish_errands(self):
        """Wait for messages and launches, and put the agents to sleep so that they do not pile up."""
        for user in self.users:
            for name, reply in user.errands().items():
                if _sound(reply)["op"] == "done" and name.startswith("agent") and reply["value"]["card"]:
                    self.started.add(name)
        for job in {entry.get("jobId") for entry in self.sandbox.registry()} - {None, *self._stopped}:
            self.sandbox.run("stop", job)
            self._stopped.add(job)


def _sound(reply):
    assert reply["op"] != "silent", "an intent was never answered"
    assert "went wrong in talkboard" not in reply.get("message", ""), reply
    return reply
