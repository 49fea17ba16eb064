"""The core's rules for steering and handing off, with the bridge played by the test."""

import pytest

from rig.world import PROJECT, Board
from talkboard_core.kernel import Refused
from talkboard_wire import agents as verbs
from talkboard_wire.mod import ModChat, ModCommand, ModModel, ModReport
from talkboard_wire.relay import Relay


def talker(world, name="chat", mod=False, **entry):
    chat = world.chat(name, **entry)
    chat.prompt("hello")
    chat.reply("hi")
    if mod:
        world.publish(f"mod {name}", ModChat(chat.session_id, ModReport()))
    return chat


def agent(world, name="agent"):
    chat = talker(world, name, kind="bg", unwatched=True)
    chat.update(jobId=chat.session_id[:8])
    chat.job()
    return chat


def finish(world, verb, progress="done", problem=None, **result):
    plan, step = world.steps(verb)[-1]
    world.finish(plan, step.id, progress, problem, **result)
    return step.verb


def showing(view, chat):
    activity = view.see("activities")["cards"].get(chat.session_id)
    return activity and (activity["progress"], activity["text"])


def controls(view, chat):
    return view.see("agent_controls", card=chat.session_id)


def test_stop_then_wake_is_only_for_a_quiet_agent(world, view):
    one = agent(world)
    for disturb, calm, reason in [
        (lambda: one.status("busy"), lambda: one.status("idle"), "not idle"),
        (lambda: one.update(unwatched=None), lambda: one.update(unwatched=True), "attached"),
        (lambda: one.job(inFlight={"tasks": 1}), one.job, "in flight"),
    ]:
        disturb()
        assert all(
            reason in controls(view, one)["offered"][name] for name in ("compact", "rename", "ultracode")
        )
        with pytest.raises(Refused, match=reason):
            view.do("compact_chat", card=one.session_id, instructions="")
        calm()
    view.do("compact_chat", card=one.session_id, instructions="-keep it")
    assert finish(world, verbs.StopAgent).only_if_quiet
    assert finish(world, verbs.ResumeAgent).text == "/compact -keep it"
    assert "mod" in controls(view, talker(world))["offered"]["compact"]


@pytest.mark.parametrize(
    ("status", "seconds", "why"), [("idle", 16, "idle with no"), ("busy", 481, "8 minutes")]
)
def test_the_wait_for_a_compaction_ends(world, view, status, seconds, why):
    chat = talker(world, mod=True, status=status)
    view.see()
    view.do("compact_chat", card=chat.session_id, instructions="")
    finish(world, ModCommand)
    world.wait(seconds - 3)
    assert showing(view, chat) == ("running", "Compacting…")
    world.wait(3)
    chat.status("busy")
    world.wait(60)
    assert showing(view, chat)[0] == "failed" and why in showing(view, chat)[1]
    sizes = {"preTokens": 148_200, "postTokens": 7586}
    chat.chain(type="system", subtype="compact_boundary", compactMetadata=sizes)
    assert showing(view, chat) == ("done", "Compacted: 148k → 7.6k tokens")


def test_ultracode_is_that_of_the_present_process(world, view):
    chat = world.chat("chat")
    assert controls(view, chat)["ultracode"] == "unknown"
    chat.reply("hi")
    assert controls(view, chat)["ultracode"] == "off"
    chat.user("<local-command-stdout>Ultracode on (this session only)</local-command-stdout>")
    assert view.see("ultracode_cards") == [chat.session_id]
    chat.close()
    chat.resume()
    assert controls(view, chat)["ultracode"] == "unknown"


def test_a_failure_keeps_its_card_until_it_is_dismissed(world, view):
    chat = talker(world, entrypoint="claude-vscode")
    view.see()
    view.do("steer_chat", card=chat.session_id, action="terminal")
    assert finish(world, verbs.EndChat).signal == "interrupt"
    chat.close()
    finish(world, verbs.OpenTerminal, "failed", "No terminal program was found.", command="claude --resume x")
    finish(world, verbs.AwaitChat, "skipped")
    world.wait(3600)
    activity = Board(world.browser()).see("activities")["cards"][chat.session_id]
    assert (activity["progress"], activity["command"]) == ("failed", "claude --resume x")
    view.browser.do("dismiss_activity", activity=activity["id"])
    assert view.titles == []


def test_a_chat_is_not_ended_for_an_editor_that_is_missing(world, view):
    chat = talker(world)
    assert view.browser.see("preferred_editor")["id"] == "cursor"
    view.browser.do("prefer_editor", editor="windsurf")
    with pytest.raises(Refused, match="Windsurf was not found"):
        view.do("steer_chat", card=chat.session_id, action="editor")
    assert world.steps(verbs.EndChat) == []


def test_an_editor_chat_gets_its_choices_from_the_mod(world, view):
    form = {"prompt": "hi\r\nthere", "folder": PROJECT, "name": "ed", "model": "opus", "effort": "low"}
    form |= {"mode": None, "ultracode": False, "place": "editor"}
    asked = view.browser.begin("start_agent", board=view.id, agent=form, images=[])
    assert finish(world, verbs.OpenEditor) == verbs.OpenEditor("cursor", PROJECT, prompt="hi\nthere")
    world.settle()
    assert asked not in view.browser.answers
    chat = talker(world, mod=True, entrypoint="claude-vscode")
    finish(world, verbs.AwaitChat, session=chat.session_id)
    assert finish(world, ModModel) == ModModel(verbs.ResultOf("start", "session"), "opus", "low")
    assert finish(world, ModCommand) == ModCommand(chat.session_id, "rename", "ed")
    assert view.browser.answers[asked]["value"]["card"] == chat.session_id


def test_a_workflow_is_asked_for_in_the_prompt(world, view):
    view.browser.begin("start_workflow", board=view.id, task="/audit", folder=PROJECT, agents=5, model=" ")
    prompt = "Use a workflow with 5 agents for this task:\n\n/audit"
    assert finish(world, verbs.StartAgent) == verbs.StartAgent(PROJECT, [prompt])


def hand_off(view, chat):
    view.see()
    view.do("hand_off", card=chat.session_id, focus="", review=False, move_arrows=True)


def test_a_handoff_has_the_mode_of_the_last_prompt_however_much_followed_it(world):
    chat = world.chat("chat")
    chat.meta("permission-mode", permissionMode="bypassPermissions")
    chat.prompt("Ask before you act")
    chat.result(chat.tool("Read", file_path="/x"), "x" * 1_000_000)
    chat.reply("Done.")
    assert controls(Board(world.browser()), chat)["mode"] == "manual"


def test_a_handoff_needs_the_mode_and_is_reviewed_if_that_bypasses(world, view):
    chat = world.chat("chat")
    chat.reply("hi")
    with pytest.raises(Refused, match="mode is not known"):
        hand_off(view, chat)
    chat.meta("permission-mode", permissionMode="bypassPermissions")
    chat.chain(type="attachment", attachment={"type": "model", "identity": {"modelId": f"{chat.model}[1m]"}})
    hand_off(view, chat)
    finish(world, verbs.WriteHandoff, text="As written")
    assert showing(view, chat)[0] == "review" and world.steps(verbs.StartAgent) == []

    [row] = view.see("handoffs", card=chat.session_id)
    for attempt in ("Edited", "Edited again"):
        view.browser.do("start_from_handoff", handoff=row["id"], text=attempt)
        with pytest.raises(Refused, match="already been started"):
            view.browser.do("start_from_handoff", handoff=row["id"], text=attempt)
        start = finish(world, verbs.StartAgent, "failed", "It would not.")
        assert (start.mode, start.model, start.prompt[1]) == (
            "bypassPermissions",
            f"{chat.model}[1m]",
            attempt,
        )
        assert showing(view, chat) == ("failed", "Not handed off. It would not.")
        assert view.browser.do("read_handoff", handoff=row["id"]) == attempt


def test_two_browsers_move_the_arrows_and_tell_the_partner_once(world, view):
    old, partner = talker(world, "old"), talker(world, "partner")
    other = Board(world.browser())
    view.connect(old, partner, "the schema")
    hand_off(view, old)
    finish(world, verbs.WriteHandoff, text="Go on")
    new = agent(world, "old-2")
    start = finish(world, verbs.StartAgent, session=new.session_id)
    assert start.mode == "manual" and start.prompt[-1] == '\n- "partner": the schema'
    assert list(other.see()["arrows"]) == [f"{new.session_id}>{partner.session_id}"]
    [(_, note)] = world.steps(Relay)
    assert note.verb.session == partner.session_id and 'to: "old-2"' in note.verb.text
