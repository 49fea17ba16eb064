"""The real `talkboard` command in a scratch environment, and a client that talks to it as the core does."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
import msgspec

from talkboard.access.keys import id_of, sign
from talkboard.settings import Settings
from talkboard_wire import codec
from talkboard_wire.files import Follow
from talkboard_wire.plans import PlanState, Step, Submit
from talkboard_wire.session import Hello, Synced

COMMAND = (sys.executable, "-m", "talkboard")
TIMEOUT = 60


class Refused(Exception):
    """The bridge answered with a status other than 200."""

    def __init__(self, response):
        super().__init__(f"{response.status_code}: {response.text}")
        self.status = response.status_code


class Bridge:
    """`with Bridge(sandbox.env, sandbox.project) as bridge:` runs it on a free port.

    `env` is the whole environment, and must name a scratch HOME. `url` lets one browser in.
    """

    def __init__(self, env, folder, *, command=COMMAND, port=0):
        assert Path(env["HOME"]) != Path.home(), "the bridge must run in a scratch home"
        self.env = {"TALKBOARD_DATA": f"{env['HOME']}/talkboard-data"} | dict(env)
        self.folder = Path(folder)
        self.command = list(command)
        self.port = port
        self.settings = Settings.read(self.env)
        self.data = self.settings.data
        self.process = None
        self._clients = []
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        for client in self._clients:
            client.close()

    @property
    def origin(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def pid(self):
        return self.process.pid

    @property
    def errors(self):
        """All that it has written to standard error, in every run."""
        return os.pread(self._errors.fileno(), 1 << 24, 0).decode(errors="replace")

    def start(self):
        """Start it, on the same port as before, and return once it has printed its URL."""
        self.process = subprocess.Popen(
            [*self.command, str(self.folder), "--port", str(self.port), "--no-open"],
            env=self.env,
            cwd=self.env["HOME"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
        )
        self.url = next(filter(None, map(url_in, self.process.stdout)), None)
        assert self.url, f"talkboard did not start: {self.errors}"
        self.port = urlsplit(self.url).port
        return self

    def stop(self, how=signal.SIGTERM):
        """End it in good order, and return its status."""
        if self.process.poll() is None:
            self.process.send_signal(how)
        try:
            return self.process.wait(TIMEOUT)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def kill(self):
        """End it with no chance to tidy up."""
        self.stop(signal.SIGKILL)

    def restart(self):
        self.stop()
        return self.start()

    def run(self, *args, **env):
        """Run the command again in the same environment, as in `run("logout")`."""
        return subprocess.run(
            [*self.command, *map(str, args)],
            env=self.env | env,
            cwd=self.env["HOME"],
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            check=False,
        )

    def local(self):
        """An httpx client for the private Unix socket."""
        transport = httpx.HTTPTransport(uds=str(self.settings.socket), verify=False)
        return httpx.Client(transport=transport, base_url="http://talkboard", timeout=TIMEOUT)

    def fresh_url(self):
        """The URL with a new code, for one more browser."""
        with self.local() as local:
            return re.sub("code=[^&]+", f"code={local.post('/link').json()['code']}", self.url)

    def client(self):
        """A client that has got in. After a restart, call its `prove()` or make another."""
        self._clients.append(Client(self.origin, code_in(self.fresh_url())).prove())
        return self._clients[-1]


def url_in(text):
    found = re.search(r"http://\S+", text)
    return found and found[0]


def code_in(url):
    return parse_qs(urlsplit(url).fragment)["code"][0]


class Client:
    """Does the handshake, makes calls and opens streams."""

    def __init__(self, origin, code):
        self.origin = origin
        self.secret = code.encode()
        self.paired = False
        headers = {"origin": origin}
        self.http = httpx.Client(
            base_url=origin, headers=headers, timeout=TIMEOUT, trust_env=False, verify=False
        )
        self._streams = []

    def prove(self):
        """Get a bearer: with the code the first time, and with the lasting key after that."""
        nonce = os.urandom(16).hex()
        challenge = self._post("/access/challenge", json={"id": id_of(self.secret), "nonce": nonce}).json()
        signed = (self.origin, nonce, challenge["nonce"])
        assert challenge["proof"] == sign(self.secret, "bridge", *signed).hex()
        proof = sign(self.secret, "page", *signed).hex()
        answer = self._post("/access/answer", json={"nonce": challenge["nonce"], "proof": proof}).json()
        if not self.paired:
            self.secret, self.paired = sign(self.secret, "key", *signed), True
        self.headers = {"authorization": f"Bearer {answer['bearer']}", "talkboard-build": answer["build"]}
        self.http.headers.update(self.headers)
        return self

    def call(self, call):
        """The decoded reply to a call. Raises `Refused`."""
        response = self._post(f"/api/{codec.tag(type(call))}", content=msgspec.msgpack.encode(call))
        return codec.reply_decoder(type(call)).decode(response.content)

    def stream(self):
        """An open stream, read as far as `Synced`."""
        self._streams.append(Stream(self))
        return self._streams[-1]

    def run(self, *verbs):
        """Run verbs as a plan, each needing the one before (ids "0", "1", …). Returns the steps' ends."""
        plan = os.urandom(8).hex()
        steps = [Step(str(at), verb, [str(at - 1)] if at else []) for at, verb in enumerate(verbs)]
        with self.stream() as stream:
            self.call(Submit(plan, steps))
            return stream.ended(plan).steps

    def close(self):
        for stream in self._streams:
            stream.close()
        self.http.close()

    def _post(self, path, **options):
        response = self.http.post(path, **options)
        if response.status_code != 200:
            raise Refused(response)
        return response


class Stream:
    """A thread reads the stream into `events`. `opening` has those up to `Synced`."""

    def __init__(self, client):
        self._client = client
        self._connection = HTTPConnection(urlsplit(client.origin).netloc)
        self._connection.request("GET", "/api/stream", headers=client.headers)
        self._socket = self._connection.sock
        self._response = self._connection.getresponse()
        assert self._response.status == 200, self._response.read()
        self._arrived = threading.Condition()
        self._taken = set()
        self.events = []
        self.closed = False
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.hello = self.wait(Hello)
        self.opening = self.events[: self.events.index(self.wait(Synced))]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def wait(self, kind, test=lambda event: True, timeout=TIMEOUT, **fields):
        """The first event of a kind that passes `test`, has these `fields`, and was not returned before."""

        def first():
            for at, event in enumerate(self.events):
                fits = isinstance(event, kind) and all(getattr(event, k) == v for k, v in fields.items())
                if fits and at not in self._taken and test(event):
                    self._taken.add(at)
                    return event
            assert not self.closed, f"the stream closed before a {kind.__name__} with {fields}"
            return None

        with self._arrived:
            found = self._arrived.wait_for(first, timeout)
        assert found, f"no {kind.__name__} with {fields} came; the last: {str(self.events[-5:])[-2000:]}"
        return found

    def ended(self, plan):
        """A plan's state once no step waits or runs."""
        under_way = {"waiting", "running"}
        return self.wait(PlanState, lambda state: not under_way & {s.progress for s in state.steps}, id=plan)

    def follow(self, *sessions, stop=()):
        self._client.call(Follow(self.hello.stream, list(sessions), list(stop)))

    def wait_closed(self):
        with self._arrived:
            assert self._arrived.wait_for(lambda: self.closed, TIMEOUT), "the stream stayed open"

    def close(self):
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._reader.join(TIMEOUT)
        self._connection.close()

    def _read(self):
        frames = codec.Frames()
        try:
            with suppress(OSError, HTTPException):
                while chunk := self._response.read1(1 << 20):
                    with self._arrived:
                        self.events += frames.feed(chunk)
                        self._arrived.notify_all()
        finally:
            with self._arrived:
                self.closed = True
                self._arrived.notify_all()
