"""One odd value anywhere in what the core reads, with every topic watched. A bug in the core fails these."""

import json
import random
from contextlib import suppress

import msgspec
from hypothesis import given

from limits.odd import SEEDS, bent, examples
from rig import fakes, records
from rig.world import PROJECT, Board, World
from talkboard_core.kernel import Refused
from talkboard_core.kernel.doors import TOPICS
from talkboard_wire import codec
from talkboard_wire.documents import Document, ForeignBoards


def refuse(_):
    raise Refused("Not here.")


class Day:
    """Two connected chats, one of them an agent, with some of everything in their transcripts."""

    def __init__(self):
        self.world = world = World()
        world.answers = dict.fromkeys(codec.CALLS, refuse) | world.answers
        self.view = Board(world.browser())
        self.alice, self.bob = alice, bob = world.chat("alice"), world.chat("bob")
        bob.job()
        self.view.connect(alice, bob, "why", "", "")
        self.view.browser.begin(
            "send_message", board=self.view.id, cards=[bob.session_id], text="hi", images={}
        )
        members = [{"role": "api", "prompt": "Serve"}, {"role": "ui", "prompt": "Draw", "after": [0]}]
        team = {"name": "Shop", "goal": "Ship it", "folder": PROJECT, "members": members}
        self.view.browser.do("save_team_template", team=team)
        self.view.do("start_team", team=team)
        self.view.browser.do("prefer_editor", editor="cursor")
        alice.prompt("Fix the build.")
        for name, arguments in {
            "Bash": {"command": "make", "description": "Build"},
            "Edit": {"file_path": f"{PROJECT}/a.py", "old_string": "a", "new_string": "b"},
            "Agent": {"description": "Look", "prompt": "Look around", "subagent_type": "Explore"},
            "TodoWrite": {"todos": [{"content": "Build", "status": "pending", "activeForm": "Building"}]},
        }.items():
            alice.result(alice.tool(name, **arguments), "fine", {"agentId": "a1", "status": "completed"})
        bob.receive(alice.send(bob, "It builds."))
        alice.receive(bob.send(alice, "Good."), mid_turn=True)
        alice.reply("Done. Shall I go on?")
        alice.tool("AskUserQuestion", questions=[{"question": "Which?", "options": [{"label": "This"}]}])
        alice.status("waiting", "input needed")
        world.wait(2)

    def look_at_everything(self):
        """In the browser that was open, and in a new one."""
        one, other = self.alice.session_id, self.bob.session_id
        known = {"board": self.view.id, "card": one, "session": one, "source": one, "target": other}
        known |= {"cards": [one, other], "limit": 50, "query": "build", "id": "a1", "zone": 0}
        known |= {"around": None, "hours": None}
        browsers = [self.view.browser, self.world.browser()]
        for name, door in TOPICS.items():
            fields = [field.name for field in msgspec.structs.fields(door.arguments) if field.required]
            for browser in browsers if set(fields) <= known.keys() else ():
                browser.see(name, **{field: known[field] for field in fields})
        self.world.wait(15)
        with suppress(Refused):
            self.view.browser.do("draft_snapshot", board=self.view.id, own_messages=True)
        assert self.view.see()["cards"] or self.view.see()["problem"]


@given(SEEDS)
@examples(10)
def test_odd_registry_and_job_files(seed):
    dice, day = random.Random(seed), Day()
    former = [{"name": "al", "until": day.world.now}]
    day.world.register(day.alice.pid, bent(day.alice.entry | {"formerNames": former}, dice, 1))
    job = bent(fakes.job_state(day.bob, needs="an answer", fan=[{"label": "a"}]), dice, 1)
    day.world.small_file(f"c0/jobs/{day.bob.session_id[:8]}/state.json", records.dumps(job))
    if dice.random() < 0.5:
        day.bob.close()
    day.look_at_everything()


@given(SEEDS)
@examples(15)
def test_odd_transcripts(seed):
    dice, day = random.Random(seed), Day()
    for session, path in day.world.paths.items():
        lines = bent(list(map(json.loads, day.world.files[path].splitlines())), dice, 12)
        day.world.write(session, b"".join(records.dumps(line) + b"\n" for line in lines), replace=True)
    day.look_at_everything()


@given(SEEDS)
@examples(15)
def test_odd_documents(seed):
    dice, day = random.Random(seed), Day()
    for document in [each for each in day.world.state.values() if isinstance(each, Document)]:
        day.world.store(document.name, records.dumps(bent(json.loads(document.data), dice, 1)))
    day.look_at_everything()


@given(SEEDS)
@examples(10)
def test_odd_statuses_of_lets(seed):
    dice, day = random.Random(seed), Day()
    chat = {"chatPid": day.alice.pid, "sessionId": day.alice.session_id, "cwd": PROJECT}
    window = {"id": "w", "unique": "graph", "connected": True, "title": "Graph", "unread": 1}
    saved = {"id": "s", "unique": "graph", "label": "L", "summary": "S", "at": 5, "sessionId": "other"}
    task = {"title": "T", "kind": "docs", "model": "haiku", "effort": "low", "rationale": "R", "depends": []}
    plan = {"at": 5, "waves": [["a"], ["b"]], "tasks": {"a": task, "b": task | {"depends": ["a"]}}}
    status = {"version": 1, "pid": 7, **chat, "windows": [window], "saved": [saved], "plan": plan}
    day.world.small_file("lets/status/7.json", records.dumps(bent(status, dice, 2)))
    with suppress(Refused):
        day.view.do("team_from_plan", card=day.alice.session_id)
    day.look_at_everything()


@given(SEEDS)
@examples(10)
def test_odd_boards_of_let_them_talk(seed):
    dice, day = random.Random(seed), Day()
    node = {"x": 1, "y": 2, "alias": "A", "title": "T", "name": "n", "cwd": PROJECT}
    arrow = {"from": "a", "to": "b", "reason": "why", "createdAt": 5, "past": {"a": ["c"]}}
    board = {"folder": PROJECT, "title": "Old", "nodes": {"a": node, "b": node}, "connections": [arrow]}
    data = records.dumps(bent(board | {"hidden": [day.bob.session_id]}, dice, 2))
    day.world.answers[ForeignBoards] = lambda _: [Document("old", data, "1")]
    [offer] = day.view.browser.do("import_offers")
    if not offer["problem"]:
        day.view.browser.do("import_boards", files=["old"])
    day.look_at_everything()
