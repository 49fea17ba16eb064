"""The core with everything around it in memory: a bridge, a cache, a clock and a tab."""

import itertools
import json
import random

import msgspec

from rig import fakes, records
from talkboard_core.app import make_core
from talkboard_core.kernel import Away, Refused
from talkboard_core.kernel.effects import CacheGet, CachePut, Fault, Post, Tell, WakeAt
from talkboard_wire import codec, documents, files, plans, relay, session

PROJECT = "/home/user/project"
START = 1_800_000_000_000


def patched(value, change):
    """Apply one of a topic's changes, as the view does."""
    op, path, *rest = change
    holder = {"": value}
    *parents, last = ["", *path]
    node = holder
    for key in parents:
        node = node[key]
    if op == "set":
        node[last] = rest[0]
    elif op == "drop":
        del node[last]
    else:
        node[last][rest[0] : rest[0] + rest[1]] = rest[2]
    return holder[""]


class Chat(records.Transcript):
    """A chat of a `World`. What it writes reaches the core at the next `world.settle()`, or any look."""

    def __init__(self, world, name, **options):
        self.world = world
        super().__init__(name=name, pid=next(world.pids), clock=world.stamp, **options)
        self.entry = {}

    def write(self, data):
        self.world.write(self.session_id, data)

    def update(self, **fields):
        """Change its registry file."""
        self.entry = {k: v for k, v in (self.entry | fields).items() if v is not None}
        self.world.register(self.pid, self.entry)

    def start(self, **fields):
        self.entry = fakes.registry_entry(self, **fields)
        self.update()

    def status(self, status, waiting_for=None):
        self.update(status=status, waitingFor=waiting_for, statusUpdatedAt=self.world.stamp())

    def rename(self, name):
        self.name = name
        self.title(name)
        self.update(name=name, nameSince=self.world.stamp())

    def clear(self):
        self.session_id = records.new_id()
        self.update(sessionId=self.session_id, sessionSince=self.world.stamp())
        self.title(self.name)
        self.user("<command-name>/clear</command-name>\n<command-args></command-args>")

    def close(self):
        self.world.register(self.pid, None)

    def resume(self, **fields):
        self.pid = next(self.world.pids)
        self.start(**fields)

    def job(self, **fields):
        """Write its job file."""
        state = fakes.job_state(self, **fields)
        self.world.small_file(f"c0/jobs/{state['sessionId'][:8]}/state.json", records.dumps(state))


class World:
    """The machine. `browser()` opens a core on it; add to `answers` to serve more calls."""

    def __init__(self):
        self.now = START
        self.pids = itertools.count(100)
        self.files = {}  # by path
        self.identities = {}
        self.modified = {}  # by session
        self.paths = {}  # of transcripts, by session
        self.state = {}  # the latest event about each registry file, job file, document and plan
        self.journal = []
        self.folders = {}  # what `Look` says, where that is not the folder itself
        self.submitted = {}
        self.calls = []
        self.browsers = []
        self.up = True
        self.disk_full = False
        self._serial = itertools.count(1)
        self.answers = {
            files.Read: lambda call: [bytes(self._file(path)[start:end]) for path, start, end in call.ranges],
            files.Grep: self._grep,
            files.Follow: lambda call: None,
            files.ListTranscripts: lambda call: [
                files.FileStat(path, len(self.files[path]), self.modified[id])
                for id, path in self.paths.items()
                if path.split("/")[2].startswith(call.prefix)
            ],
            files.Look: lambda call: [self.folders.get(f, files.Folder(f.rstrip("/"))) for f in call.folders],
            documents.Load: lambda call: self.document(call.name),
            documents.Save: self._save,
            plans.Submit: self._submit,
            relay.WarmRelay: lambda call: relay.Route(),
        }

    def stamp(self):
        """The time, a little later at each call."""
        self.now += 1
        return self.now

    def chat(self, name, cwd=PROJECT, titled=True, **entry):
        chat = Chat(self, name, cwd=cwd)
        chat.start(**entry)
        if titled:
            chat.title(name)
        return chat

    def browser(self, cache=None):
        self.browsers.append(Browser(self, {} if cache is None else cache))
        self.settle()
        return self.browsers[-1]

    def write(self, session_id, data, replace=False):
        path = self.paths.setdefault(session_id, f"c0/projects/p/{session_id}.jsonl")
        if replace or path not in self.files:
            self.files[path], self.identities[path] = bytearray(), str(next(self._serial))
        self.files[path] += data
        self.modified[session_id] = self.now

    def move(self, session_id, path):
        """Move a transcript or, with None, delete it."""
        old = self.paths.pop(session_id)
        data, identity = self.files.pop(old), self.identities.pop(old)
        if path:
            self.paths[session_id], self.files[path], self.identities[path] = path, data, identity

    def register(self, pid, entry, alive=True):
        data = records.dumps(entry) if entry else None
        event = files.Registered(f"c0/sessions/{pid}.json", data, alive and bool(entry), self.stamp())
        self.journal += [event] if self.up else []
        self.publish(event.path, event, gone=not entry)

    def small_file(self, path, data):
        self.publish(path, files.SmallFile(path, data), gone=data is None)

    def publish(self, key, event, gone=False):
        self.state[key] = event
        if gone:
            del self.state[key]
        for browser in self.browsers:
            browser.events += [event] if browser.sent is not None else []

    def document(self, name):
        return self.state.get(name) or documents.Document(name, None, None)

    def store(self, name, data):
        document = documents.Document(name, data, None if data is None else str(next(self._serial)))
        if name.startswith(documents.SHELF):
            self.state[name] = document
        else:
            self.publish(name, document, gone=data is None)
        return document

    def steps(self, verb):
        """Every submitted step with this kind of verb, as (plan id, step), oldest first."""
        self.settle()
        return [(p.id, step) for p in self.submitted.values() for step in p.steps if type(step.verb) is verb]

    def finish(self, plan, step, progress="done", problem=None, **result):
        """End a step, as the bridge would."""
        state = self.state[plan]
        ended = {"progress": progress, "problem": problem, "result": result, "ended": self.stamp()}
        steps = [msgspec.structs.replace(s, **ended) if s.id == step else s for s in state.steps]
        self.publish(plan, msgspec.structs.replace(state, steps=steps))

    def fail_once(self, kind, error, after=0):
        """Answer `after` more calls of this kind, and fail the next with `Refused` or `Away`."""
        answer, calls = self.answers[kind], itertools.count()

        def failing(call):
            if next(calls) == after:
                raise error
            return answer(call)

        self.answers[kind] = failing

    def stop(self):
        """The bridge goes away."""
        self.up = False
        self.settle()

    def start(self):
        self.up = True
        self.settle()

    def wait(self, seconds):
        """Let time pass."""
        self.settle()
        end = self.now + int(seconds * 1000)
        while self.now < end:
            self.now = min([end, *(max(b.wake_at, self.now + 1) for b in self.browsers if b.wake_at)])
            self.settle()

    def settle(self):
        for _ in range(100_000):
            if not any([browser.step() for browser in self.browsers]):  # noqa: C419
                return
        raise AssertionError("the core never came to rest")

    def _file(self, path):
        if path not in self.files:
            raise Refused("There is no such file.")
        return self.files[path]

    def _grep(self, call):
        data, lines, size = self._file(call.path), [], 0
        position = call.start and (data.find(b"\n", call.start - 1) + 1 or len(data))
        while position < call.end and size < call.limit and (end := data.find(b"\n", position)) >= 0:
            line = bytes(data[position:end])
            if any(n in line for n in call.needles) and not any(n in line[:256] for n in call.unless):
                lines.append((position, line))
                size += len(line)
            position = end + 1
        return files.Found(lines, position)

    def _save(self, call):
        if self.disk_full:
            raise Refused("The disk is full.")
        if self.document(call.name).etag != call.etag:
            return documents.Saved(False, self.document(call.name))
        return documents.Saved(True, self.store(call.name, call.data))

    def _submit(self, call):
        if call.id not in self.submitted:
            self.submitted[call.id] = call
            steps = [plans.StepState(s.id, codec.tag(type(s.verb)), "running") for s in call.steps]
            self.publish(call.id, plans.PlanState(call.id, call.about, self.now, steps))
        return self.state[call.id]


class Browser:
    """A core and one tab. A bug in the core fails the test."""

    def __init__(self, world, cache):
        self.world, self.cache = world, cache
        ids = random.Random(next(world._serial))
        self.core = make_core(world.now, lambda: f"{ids.getrandbits(128):032x}")
        self.events = []
        self.sent = None  # while connected: the followed sessions, and what was last said of each
        self.wake_at = None
        self.values, self.answers = {}, {}
        self._told_away = False

    def close(self):
        self.world.browsers.remove(self)

    def see(self, topic, **args):
        """A topic's value as the tab has it, from now on watched."""
        key = json.dumps([topic, args], sort_keys=True)
        if key not in self.values:
            self.values[key] = None
            self.tell({"op": "watch", "key": key, "topic": topic, "args": args})
        self.world.settle()
        return json.loads(json.dumps(self.values[key]))

    def begin(self, intent, **args):
        """Send an intent. Its answer will be in `answers` under the returned id."""
        id = next(self.world._serial)
        self.tell({"op": "do", "id": id, "intent": intent, "args": args})
        return id

    def do(self, intent, **args):
        """Send an intent and give its result, or raise `Refused`."""
        id = self.begin(intent, **args)
        self.world.settle()
        if self.answers[id]["op"] == "failed":
            raise Refused(self.answers[id]["message"])
        return self.answers[id]["value"]

    def tell(self, message):
        self.core.now = self.world.now
        self.core.received(1, json.dumps([message]).encode())

    def step(self):
        self.core.now = self.world.now
        if self.wake_at and self.wake_at <= self.world.now:
            self.wake_at = None
            self.core.tick()
        self._connect()
        events, self.events = [*self.events, *self._growth()], []
        for event in events:
            self.core.streamed(codec.frame(event))
        effects = self.core.effects()
        for effect in effects:
            self._carry_out(effect)
        return bool(events or effects)

    def _connect(self):
        world = self.world
        if not world.up and not self._told_away:
            self.sent, self.events, self._told_away = None, [], True
            self.core.lost()
        elif world.up and self.sent is None:
            self.sent, self._told_away = {}, False
            self.core.opened()
            roots = [files.Root("c0", "/home/user/.claude", True)]
            hello = session.Hello("stream", "0.1.0", "/home/user", "/home/user/data", "linux", roots)
            state = [event for key, event in world.state.items() if not key.startswith(documents.SHELF)]
            self.events = [hello, files.Journal(world.journal[:]), *state, session.Synced()]

    def _growth(self):
        for id, before in (self.sent or {}).items():
            path = self.world.paths.get(id)
            data = self.world.files.get(path, b"")
            now = (path, self.world.identities.get(path, ""), len(data))
            if now != before:
                self.sent[id] = now
                appended = before and before[1] == now[1] and before[2] <= len(data)
                first = data[-files.GLIMPSE_BYTES :] if len(data) > files.INLINE_BYTES else data
                tail = data[before[2] :] if appended else first
                yield files.Grew(
                    id,
                    *now,
                    self.world.modified.get(id, 0),
                    b"" if len(tail) > files.INLINE_BYTES else bytes(tail),
                )

    def _carry_out(self, effect):
        match effect:
            case Fault(text):
                raise AssertionError(text)
            case WakeAt(at):
                self.wake_at = at
            case CacheGet(id, key):
                self.core.replied(id, 200 if key in self.cache else 404, self.cache.get(key, b""))
            case CachePut(key, None):
                self.cache.pop(key, None)
            case CachePut(key, data):
                self.cache[key] = data
            case Post(id, route, body):
                self.core.replied(id, *self._post(route, body))
            case Tell(_, text):
                for message in json.loads(text):
                    self._hear(message)

    def _hear(self, message):
        if message["op"] == "patch":
            for change in message["changes"]:
                self.values[message["key"]] = patched(self.values[message["key"]], change)
        elif message["op"] == "broken":
            self.values[message["key"]] = {"broken": message["message"]}
        else:
            self.answers[message["id"]] = message

    def _post(self, route, body):
        if not self.world.up:
            return 0, b""
        kind = next(kind for kind in codec.CALLS if route == f"/api/{codec.tag(kind)}")
        call = msgspec.msgpack.decode(body, type=kind[codec.ANY_VERB] if kind is plans.Submit else kind)
        self.world.calls.append(call)
        try:
            answer = self.world.answers[kind](call)
        except Away:
            return 0, b""
        except Refused as error:
            return 422, str(error).encode()
        if kind is files.Follow:
            self.sent = {id: said for id, said in self.sent.items() if id not in call.stop}
            self.sent |= dict.fromkeys(call.start)
        return 200, msgspec.msgpack.encode(answer)


class Board:
    """The project's board in one browser, with cards and arrows found by their chats."""

    def __init__(self, browser, folder=PROJECT):
        self.browser = browser
        self.id = browser.do("open_folder", folder=folder)

    def do(self, intent, **args):
        return self.browser.do(intent, board=self.id, **args)

    def see(self, topic="board", **args):
        return self.browser.see(topic, board=self.id, **args)

    @property
    def titles(self):
        return sorted(card["title"] for card in self.see()["cards"].values())

    def card(self, chat):
        [card] = [card for card in self.see()["cards"].values() if card["chat"]["session"] == chat.session_id]
        return card

    def ends(self, source, target):
        return {"source": self.card(source)["id"], "target": self.card(target)["id"]}

    def connect(self, source, target, reason="", source_note=None, target_note=None):
        notes = {"source_note": source_note, "target_note": target_note}
        return self.do("connect", **self.ends(source, target), reason=reason, **notes)

    def arrow(self, source, target):
        return self.see()["arrows"]["{source}>{target}".format(**self.ends(source, target))]

    def entries(self, source, target, limit=1000):
        return self.see("conversation", **self.ends(source, target), limit=limit)["entries"]
