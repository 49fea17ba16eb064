"""Which transcripts are followed, and whose turn it is to search one."""

from collections import deque

from talkboard_core.kernel import Core, Refused, Service, Signal, resource
from talkboard_core.kernel.tasks import Promise
from talkboard_core.transcripts.transcript import Listener, Transcript
from talkboard_wire.files import Follow, Found, Grep, Grew
from talkboard_wire.session import Hello

SCANS_AT_ONCE = 2
QUICK_BYTES = 256 * 1024  # a search of less, such as of what was just appended, waits for no turn


class Transcripts(Service):
    """Follows the sessions that something is looking at."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.listeners: list[Listener] = []  # told of each record that is appended, with its offset
        self._free_turns = SCANS_AT_ONCE
        self._waiting: deque[Promise[None]] = deque()
        self._open: dict[str, Transcript] = {}
        self._asked: dict[str, Transcript] = {}
        self._wanted = Signal()
        self._requests: list[Follow] = []
        self._untold: set[str] = set()  # asked for in a call that failed
        self._telling = False
        core.on(Hello, self._hello)
        core.on(Grew, self._grew)
        core.react(self._follow, last=True)

    @resource
    def get(self, session: str) -> Transcript:
        """A session's transcript, followed for as long as a topic or reaction reads it."""
        self._open[session] = Transcript(self.core, session, self)
        self._wanted.changed()
        return self._open[session]

    def find(self, session: str) -> Transcript | None:
        """`get` in a topic or reaction, `peek` elsewhere."""
        try:
            return self.get(session)
        except LookupError:
            return None

    def peek(self, session: str) -> Transcript | None:
        """A transcript, if it is being followed."""
        return self._open.get(session)

    def forget(self, transcript: Transcript) -> None:
        del self._open[transcript.session]
        self._wanted.changed()

    async def scan(self, call: Grep, *, first: bool = False) -> Found:
        """Search a slice of history. Few searches run at once, to leave connections free for the user.

        `first` passes those that wait. It is for a caller that takes one turn at a time for many files.
        """
        if call.end - call.start <= QUICK_BYTES:
            return await self.core.call(call)
        if self._free_turns:
            self._free_turns -= 1
        else:
            self._waiting.insert(0 if first else len(self._waiting), turn := Promise[None]())
            await turn
        try:
            return await self.core.call(call)
        finally:
            if self._waiting:
                self._waiting.popleft().resolve(None)
            else:
                self._free_turns += 1

    def _hello(self, _: Hello) -> None:
        self._asked = {}
        for transcript in self._open.values():
            transcript.reconnected()
        self._wanted.changed()

    def _grew(self, event: Grew) -> None:
        if transcript := self._open.get(event.session):
            transcript.grew(event)

    def _follow(self) -> None:
        self._wanted.read()
        self.core.again.read()
        hello = self.core.hello.get()
        if not hello or not self.core.live.get():
            return
        stop = [session for session, asked in self._asked.items() if self._open.get(session) is not asked]
        start = [
            s for s, opened in self._open.items() if self._asked.get(s) is not opened or s in self._untold
        ]
        self._asked, self._untold = dict(self._open), set()
        if start or stop:
            self._requests += [Follow(hello.stream, [], stop)] if stop else []
            self._requests += [Follow(hello.stream, start)] if start else []
            if not self._telling:
                self._telling = True
                self.core.spawn(self._tell())

    async def _tell(self) -> None:
        """One at a time, so that a stop never overtakes a start."""
        while self._requests:
            request = self._requests.pop(0)
            try:
                await self.core.call(request)
            except Refused:
                self._untold.update(request.start)
        self._telling = False
