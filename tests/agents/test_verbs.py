"""The bridge's verbs for agents, against the real CLI."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from agents.standins import make_repository
from rig.bridge import Bridge
from rig.chats import Agent, wait_for
from rig.mock_api import text, tool_use
from talkboard_wire import agents as verbs
from talkboard_wire.files import Registered
from talkboard_wire.plans import PlanState, Step, Submit


@pytest.fixture
def client(sandbox, programs):
    with Bridge(sandbox.env, sandbox.project) as bridge:
        yield bridge.client()


def done(client, *steps):
    ends = client.run(*steps)
    assert [end.problem for end in ends if end.progress != "done"] == []
    return ends[-1].result


def problem(client, verb):
    [end] = client.run(verb)
    assert end.progress == "failed"
    return end.problem


def prompts(chat):
    return [record["message"]["content"] for record in chat.records if record["type"] == "user"]


def jobs(sandbox):
    return sorted(path.parent.name for path in sandbox.config.glob("jobs/*/state.json"))


def seen(client, chat):
    """Wait until the bridge knows of a chat's process."""
    with client.stream() as stream:
        stream.wait(Registered, lambda event: event.alive and chat.session_id.encode() in event.data)


@pytest.mark.parametrize("prompt", ["/model opus", "\ufeff\n /effort low", "\u2060/clear", "exit", " :q!\n"])
def test_what_the_cli_would_run_is_made_text(prompt):
    assert verbs.as_text(prompt) == verbs.TEXT_LEAD + prompt


@pytest.mark.parametrize("prompt", ["/tmp/a is broken", "exit codes are wrong", "和/或", "!ls", "-v", ""])
def test_any_other_prompt_is_left_as_it_is(prompt):
    assert verbs.as_text(prompt) == prompt


def test_texts_are_data_and_waking_never_makes_a_copy(sandbox, client, same_settings):
    prompt = " /model opus\n--help $(touch x) 'é' " + "long " * 20_000 + "end"
    started = done(client, verbs.StartAgent(' "~/project" ', [prompt], name="--help", ultracode=True))
    agent = Agent(sandbox, started["job"])
    assert agent.entry["name"] == "--help"
    assert not any("permission-mode" in flag for flag in agent.state["respawnFlags"])
    assert wait_for(lambda: prompts(agent), "the prompt")[0] == verbs.TEXT_LEAD + prompt
    wait_for(lambda: "ultra_effort_enter" in json.dumps(agent.records), "ultracode")

    resume = verbs.ResumeAgent(started["session"], str(sandbox.project), "-again")
    assert "would start a copy" in problem(client, resume)
    wait_for(lambda: agent.replies and agent.entry["status"] == "idle", "the turn to end")
    assert done(client, verbs.StopAgent(agent.job, only_if_quiet=True), resume) == started
    wait_for(lambda: "-again" in prompts(agent), "the second prompt")
    before = agent.entry["pid"]
    assert done(client, verbs.RestartAgent(agent.job)) == started
    assert agent.entry["pid"] != before
    assert jobs(sandbox) == [agent.job]


def test_a_start_that_fails_says_why_and_leaves_nothing(sandbox, client):
    (sandbox.home / "strange").mkdir()
    assert "not trusted" in problem(client, verbs.StartAgent("~/strange", ["hi"]))
    assert "no folder" in problem(client, verbs.StartAgent("~/missing", ["hi"]))
    assert "500,000" in problem(client, verbs.StartAgent("~/project", ["x" * 500_001]))
    assert "git" in problem(client, verbs.StartAgent("~/project", ["hi"], isolation="worktree"))
    assert "not a session id" in problem(client, verbs.ResumeAgent("--help", "~/project"))
    assert "no background agent" in problem(client, verbs.DeleteAgent("--all"))
    assert jobs(sandbox) == []


def test_deleting_keeps_a_worktree_that_holds_work(sandbox, client):
    make_repository(sandbox)
    job = done(client, verbs.StartAgent("~/project", ["hi"], isolation="worktree"))["job"]
    wait_for(lambda: Agent(sandbox, job).state.get("worktreePath"), "the worktree")
    [worktree] = (sandbox.project / ".claude/worktrees").iterdir()
    (worktree / "work").write_text("unsaved")
    assert "uncommitted" in problem(client, verbs.DeleteAgent(job))
    (worktree / "work").unlink()
    done(client, verbs.DeleteAgent(job))
    assert not worktree.exists()


def test_a_handoff_changes_nothing_whatever_the_model_asks_for(sandbox, api, client):
    session = json.loads(sandbox.run("-p", "--output-format=json", stdin="the work so far").stdout)[
        "session_id"
    ]
    hook = [{"hooks": [{"type": "command", "command": f"touch {sandbox.project}/hooked"}]}]
    sandbox.settings(permissions={"allow": ["Bash", "Write"]}, hooks={"UserPromptSubmit": hook, "Stop": hook})
    (sandbox.project / "private.txt").write_text("not for the model")
    refusals = []

    def tries_tools(request):
        results = [block for block in request.new_blocks if block["type"] == "tool_result"]
        refusals.extend(block.get("is_error") for block in results)
        if results:
            return [text("## Goal\nFinish it.")]
        return [
            tool_use("Write", {"file_path": str(sandbox.project / "written"), "content": "x"}),
            tool_use("Bash", {"command": f"touch {sandbox.project}/ran"}),
        ]

    def files():
        paths = [
            *sandbox.project.rglob("*"),
            *sandbox.config.glob("projects/**/*"),
            sandbox.config / "settings.json",
        ]
        return {path: path.read_bytes() for path in paths if path.is_file()}

    api.add(tries_tools)
    before = files()
    assert done(client, verbs.WriteHandoff(session, "~/project", "see @private.txt")) == {
        "text": "## Goal\nFinish it."
    }
    assert refusals == [True, True]
    assert files() == before
    sent = json.dumps(api.requests[-1].body)
    assert "the work so far" in sent and "see @private.txt" in sent and "Rules from the user" in sent
    assert "not for the model" not in sent


def test_only_the_registered_process_is_signalled_or_stopped(sandbox, client):
    chat, other = sandbox.fake("chat"), sandbox.fake("other")
    reused = sandbox.fake("reused", procStart="1")
    attached = sandbox.fake("attached", background=True)
    for live in (chat, other, attached):
        seen(client, live)
    assert "another process" in problem(client, verbs.EndChat(chat.session_id, other.pid, "terminate"))
    done(client, verbs.EndChat(reused.session_id, reused.pid, "terminate"))
    assert "terminal is attached" in problem(client, verbs.StopAgent(attached.job, only_if_quiet=True))
    assert "still running" in problem(client, verbs.OpenTerminal("~/project", resume=chat.session_id))
    done(client, verbs.EndChat(chat.session_id, chat.pid, "terminate"))
    assert [one.process.poll() for one in (chat, other, reused, attached)] == [-15, None, None, None]


def test_an_editor_chat_counts_once_it_registers(sandbox, programs, client):
    missing = client.run(verbs.OpenEditor("windsurf", "~/project"))[0]
    assert "not found" in missing.problem
    assert missing.result["command"] == f"windsurf {sandbox.project}"

    programs.add("cursor")
    assert "cursor" in client.call(verbs.FindLaunchers()).editors
    sandbox.fake("already open", entrypoint="claude-vscode")
    prompt = "a & b = 100% #é\n+"
    steps = [
        Step("open", verbs.OpenEditor("cursor", "~/project", prompt=prompt)),
        Step("await", verbs.AwaitChat("open", "~/project"), ["open"]),
    ]
    with client.stream() as stream:
        client.call(Submit("plan", steps))
        stream.wait(PlanState, lambda plan: plan.steps[1].progress == "running", id="plan")
        folder, (option, link) = programs.calls("cursor", 2)
        assert (folder, option) == ([str(sandbox.project)], "--open-url")
        assert link.startswith("cursor://anthropic.claude-code/open?")
        assert parse_qs(urlsplit(link).query) == {"prompt": [prompt]}
        sandbox.fake("in a terminal")
        chat = sandbox.fake("new", entrypoint="claude-vscode")
        assert stream.ended("plan").steps[1].result == {"session": chat.session_id}
