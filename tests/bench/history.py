"""Long transcripts with the make-up of real ones: mostly tool results, and their copies in API records."""

import itertools
import os
import random
import time
from functools import cache
from pathlib import Path

from rig.records import Transcript, new_id, now, slug

MB = 1_000_000
WORDS = (
    "def return self import class async await const if else for in the a of to and is user order total "
    'schema migration index query result error test assert value name path "id" (x) {} [] = == → é\n \n'
)
SALT = "5a175a17"  # begins every id in a block, and is replaced in each copy
BEFORE = "parent-of-the-block"
_salts = (f"{number:08x}" for number in itertools.count(1))


@cache
def _prose() -> str:
    return " ".join(random.Random(1).choices(WORDS.split(" "), k=100_000))


def words(dice: random.Random, length: int) -> str:
    """Text that looks like code and comments."""
    start = dice.randrange(len(_prose()) - length)
    return _prose()[start : start + length]


def turn(chat: Transcript, dice: random.Random, calls: int = 6) -> None:
    """A prompt, some tool calls and a reply: about 15 kB a call."""
    chat.prompt(f"Next, fix {words(dice, 120)}")
    for _ in range(calls):
        path, output = f"{chat.cwd}/src/part_{dice.randrange(200)}.py", words(dice, dice.randrange(200, 8000))
        tool, arguments = dice.choice(
            [
                ("Read", {"file_path": path}),
                ("Bash", {"command": "pytest -q", "description": "Run the tests"}),
                ("Edit", {"file_path": path, "old_string": output[:300], "new_string": output[100:400]}),
            ]
        )
        call = chat.tool(tool, **arguments)
        chat.result(call, output)
        content = [{"type": "tool_result", "tool_use_id": call, "content": output}]
        chat.meta("api-request-blob", hash="0" * 64, message={"role": "user", "content": content})
        chat.meta("api-request", id=chat.ids(), querySource="repl_main_thread", hashes=["0" * 64] * 16)
    chat.reply(words(dice, 600))
    chat.meta("last-prompt", lastPrompt="Next, fix", leafUuid=chat.leaf)


class History:
    """Appends past work to a chat's file at the speed of the disk, by copying one block with fresh ids."""

    def __init__(self, chat: Transcript) -> None:
        self._chat = chat
        counter, hour_ago = itertools.count(), now() - 3_600_000

        def ids() -> str:
            return f"{SALT}-{next(counter):04x}-4000-8000-000000000000"

        model = Transcript(chat.name, chat.session_id, chat.cwd, ids=ids, leaf=BEFORE, clock=lambda: hour_ago)
        dice = random.Random(chat.name)
        turn(model, dice)
        turn(model, dice)
        self._block, self._last = model.take(), model.leaf

    def grow_to(self, size: float) -> None:
        """Append whole blocks until the file has at least `size` bytes."""
        chat = self._chat
        chat.path.parent.mkdir(parents=True, exist_ok=True)
        with chat.path.open("ab") as file:
            while file.tell() < size:
                salt, parent = next(_salts), f'"{chat.leaf}"' if chat.leaf else "null"
                block = self._block.replace(SALT.encode(), salt.encode())
                file.write(block.replace(f'"{BEFORE}"'.encode(), parent.encode(), 1))
                chat.leaf = self._last.replace(SALT, salt)


def old_transcripts(config: Path, project: Path, count: int) -> None:
    """Ended chats of the last months: a quarter in the project, the rest in 30 other folders."""
    folders = [project] * 10 + [project.with_name(f"other-{number}") for number in range(30)]
    samples = {}
    for number, folder in zip(range(count), itertools.cycle(folders)):
        if folder not in samples:
            sample = Transcript(session_id=SALT, cwd=str(folder))
            turn(sample, random.Random(1), calls=1)
            samples[folder] = sample.take()
            (config / "projects" / slug(folder)).mkdir(parents=True, exist_ok=True)
        session = new_id()
        path = config / "projects" / slug(folder) / f"{session}.jsonl"
        path.write_bytes(samples[folder].replace(SALT.encode(), session.encode()))
        then = time.time() - 86_400 * (1 + number % 29)  # any older, and the CLI would delete it
        os.utime(path, (then, then))
