"""Files that are sent whole: the state of each job, and the status of each lets engine."""

import json
import re
from functools import partial

from talkboard.chats import Entry
from talkboard.context import Context
from talkboard.disk import names_in
from talkboard.files.processes import is_alive
from talkboard.files.registry import PID_FILE, read_object
from talkboard.files.roots import Roots
from talkboard.watching import Watch, Watcher
from talkboard_wire.files import SmallFile

JOB = re.compile(r"[A-Za-z0-9_-]+")
SECRET_FIELDS = ("respawnFlags", "providerEnv")


class SmallFiles:
    """Pushes each change, and keeps the jobs of `context.chats` up to date."""

    def __init__(self, context: Context, roots: Roots, watcher: Watcher) -> None:
        self._context = context
        self._roots = roots
        self._watcher = watcher
        self._jobs: dict[str, dict[str, Watch]] = {root: {} for root in roots.configs}
        self._engines: dict[str, int] = {}  # pids, by file name
        self.present: dict[str, SmallFile] = {}
        for root, config in roots.configs.items():
            watcher.watch(config / "jobs", partial(self._jobs_changed, root))
            self._jobs_changed(root, None)
        watcher.watch(roots.lets / "status", self._status_changed)
        self._status_changed(None)

    def check(self) -> None:
        """Drop the status of engines that have died."""
        for name, pid in list(self._engines.items()):
            if not is_alive(pid):
                self._status_changed(name)

    def _jobs_changed(self, root: str, name: str | None) -> None:
        folder, watches = self._roots.configs[root] / "jobs", self._jobs[root]
        for job in filter(JOB.fullmatch, [name] if name else sorted({*watches, *names_in(folder)})):
            exists = (folder / job).is_dir()
            if exists and job not in watches:
                changed = partial(self._job_changed, root, job)
                watches[job] = self._watcher.watch(folder / job, changed, only="state.json")
            elif job in watches and not exists:
                self._watcher.stop(watches.pop(job))
            self._job_changed(root, job)

    def _job_changed(self, root: str, job: str, _: str | None = None) -> None:
        path = f"{root}/jobs/{job}/state.json"
        try:
            found = read_object(self._roots.file(path))
        except ValueError:
            return
        fields = (
            {name: value for name, value in found[1].items() if name not in SECRET_FIELDS} if found else {}
        )
        text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
        if self._set(path, text.encode(errors="replace") if found else None):
            chats = self._context.chats
            if found:
                chats.jobs[job] = Entry(root, self._roots.configs[root], fields)
            else:
                chats.jobs.pop(job, None)
            chats.changed()

    def _status_changed(self, name: str | None) -> None:
        folder = self._roots.lets / "status"
        for each in [name] if name else sorted({*self._engines, *names_in(folder)}):
            if not (match := PID_FILE.fullmatch(each)):
                continue
            try:
                found = read_object(folder / each) if is_alive(int(match[1])) else None
            except ValueError:
                continue
            if found:
                self._engines[each] = int(match[1])
            else:
                self._engines.pop(each, None)
            self._set(f"lets/status/{each}", found[0] if found else None)

    def _set(self, path: str, data: bytes | None) -> bool:
        event = SmallFile(path, data)
        if event == self.present.get(path, SmallFile(path, None)):
            return False
        if data is None:
            del self.present[path]
        else:
            self.present[path] = event
        self._context.publish(event)
        return True
