"""The plan runner, with a verb whose end the test decides."""

import asyncio
import errno
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rig.bridge import Refused
from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.plans import record, runner, store
from talkboard.settings import Settings
from talkboard_wire.plans import PlanState, Resume, Step, Submit
from talkboard_wire.relay import Wake


def step(id, needs="", after=""):
    return Step(id, Wake(id), list(needs), list(after))


class Run:
    """One run of the bridge. The step `x` fails, `h` hangs, `b` has a bug, and the others succeed."""

    def __init__(self, home):
        self.context = Context(Settings.read(home.env | {"TALKBOARD_DATA": "~/data"}))
        self.runner = runner.Runner(self.context)
        self.disk = store.Store(self.context.settings.data / "plans")
        self.started, self.handles, self.pushed = [], {}, asyncio.Queue()
        self.context.verb(Wake, self._verb)
        self.context.subscribers.append(self._push)

    def _push(self, event):
        if isinstance(event, PlanState):
            assert self.disk.read(event.id).state == record.cut(record.Record(1, event, [])).state
        self.pushed.put_nowait(event)

    async def _verb(self, verb, handle):
        assert self.disk.read(handle.plan).step(handle.id).started
        self.started.append(verb.job)
        self.handles[verb.job] = handle
        if verb.job == "x":
            await handle.add({"tried": True})
            raise Failure("It went wrong \ud83d")
        if verb.job == "h":
            await asyncio.Event().wait()
        return {"name": verb.job, "share": 1 / (verb.job != "b")}

    async def reaches(self, **wanted):
        async with asyncio.timeout(30):
            while True:
                event = await self.pushed.get()
                steps = {step.id: step for step in getattr(event, "steps", ())}
                if steps and all(steps[id].progress == progress for id, progress in wanted.items()):
                    return steps


def test_steps_run_in_order_once_and_failures_skip_what_needs_them(home, in_own_loop):
    async def scenario():
        run = Run(home)
        steps = [step("e", after="d"), step("d", "c"), step("c", "ax"), step("x", "a"), step("a"), step("b")]
        await asyncio.gather(*(run.runner.submit(Submit("p", steps, {"k": "v"})) for _ in range(3)))
        ended = await run.reaches(a="done", x="failed", c="skipped", d="skipped", e="done", b="failed")
        assert run.started.index("a") < run.started.index("x") < run.started.index("e")
        assert sorted(run.started) == ["a", "b", "e", "x"]
        assert (ended["x"].problem, ended["x"].result) == ("It went wrong ?", {"tried": True})
        assert "ZeroDivisionError" in ended["b"].problem
        assert run.handles["e"].result_of("a")["name"] == "a"
        with pytest.raises(Failure, match="went wrong"):
            run.handles["e"].result_of("x")
        await run.handles["a"].add({"notice": "held"})

        later = Run(home)
        state = await later.runner.submit(Submit("p", steps))
        assert later.runner.recent() == [state] and state.about == {"k": "v"}
        assert state.steps[4].result == {"name": "a", "share": 1, "notice": "held"}
        assert later.pushed.empty()

    in_own_loop(scenario())


def test_a_cut_plan_goes_on_only_when_asked_and_repeats_nothing(home, in_own_loop):
    async def scenario():
        first = Run(home)
        plan = Submit("p", [step("a"), step("h", "a"), step("n", "h"), step("l", "a", after="h")])
        await first.runner.submit(plan)
        await first.reaches(h="running")
        await first.context.stop()

        second = Run(home)
        state = await second.runner.submit(plan)
        assert [step.progress for step in state.steps] == ["done", "cut", "cut", "cut"]
        await second.runner.resume(Resume("p"))
        await second.reaches(h="cut", n="skipped", l="done")
        await second.runner.resume(Resume("p"))
        assert second.started == ["l"]

    in_own_loop(scenario())


def test_on_a_full_disk_nothing_starts_and_an_outcome_waits_for_room(home, in_own_loop, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    async def scenario():
        run = Run(home)
        await run.runner.submit(Submit("p", [step("a"), step("c", "a")]))
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            with pytest.raises(Failure, match="the disk is full"):
                await run.runner.submit(Submit("q", [step("q")]))
            while not run.context.troubles().troubles:
                await run.pushed.get()
            assert run.started == ["a"]
        await run.reaches(c="done")
        assert run.started == ["a", "c"] and not run.context.troubles().troubles

    monkeypatch.setattr(runner, "RETRY_SECONDS", 0.01)
    in_own_loop(scenario())


def test_old_plans_stay_known_for_a_time_and_then_go(tmp_path, monkeypatch):
    disk = store.Store(tmp_path)
    for id, days in {"new": 0, "old": 10, "older": 20, "ancient": 99, "running": 99}.items():
        before = set(tmp_path.iterdir())
        disk.write(record.new(Submit(id, []), 0))
        (file,) = set(tmp_path.iterdir()) - before
        os.utime(file, (0, file.stat().st_mtime - days * store.DAY_SECONDS))
    assert [plan.state.id for plan in disk.recent()] == ["new"]
    disk.prune(["running"])
    assert disk.read("older") and disk.read("running") and not disk.read("ancient")
    monkeypatch.setattr(store, "KEPT_PLANS", 2)
    disk.prune([])
    assert disk.read("old") and not disk.read("older")
    for file in tmp_path.iterdir():
        file.write_text("damaged")
    with pytest.raises(Failure, match="begun before"):
        disk.read("new")


@given(st.data())
def test_any_plan_ends_with_each_step_started_at_most_once(data):
    ids = "abcdef"
    earlier = [st.text(ids[:at], max_size=2) if at else st.just("") for at in range(len(ids))]
    steps = [step(id, data.draw(before), data.draw(before)) for id, before in zip(ids, earlier, strict=True)]
    plan, started = record.new(Submit("p", data.draw(st.permutations(steps))), 0), []
    while plan.under_way:
        plan, ready = record.advance(plan, 1)
        started += [each.id for each in ready]
        assert all(plan.step(id).progress == "done" for each in ready for id in each.needs)
        assert all(plan.step(id).progress not in record.UNDER_WAY for each in ready for id in each.after)
        if running := [each for each in plan.state.steps if each.progress == "running"]:
            end = data.draw(st.sampled_from(["done", "failed", "cut"]))
            ended = plan.with_steps([replace(data.draw(st.sampled_from(running)), progress=end)])
            plan = record.resumed(record.cut(plan)) if end == "cut" else ended
        else:
            assert not plan.under_way
    assert sorted(started) == sorted(each.id for each in plan.state.steps if each.progress != "skipped")


def test_plans_over_the_wire(client):
    (ended,) = client.run(Wake("00000000"))
    assert (ended.verb, ended.progress) == ("wake", "failed") and ended.problem
    for steps in ([step("a"), step("a")], [step("a", "z")], [step("a", "c"), step("c", after="a")]):
        with pytest.raises(Refused, match="422"):
            client.call(Submit("bad", steps))
    with pytest.raises(Refused, match="400"):
        client.call(Submit("bad", [Step("a", {"type": "shell", "command": "true"})]))
    with pytest.raises(Refused, match="no longer known"):
        client.call(Resume("bad"))
