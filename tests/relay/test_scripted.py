"""The scripted relay, with the real CLI on both ends."""

import json

import psutil
import pytest

from rig.chats import running, wait_for
from rig.mock_api import MockApi
from rig.relaying import relaying
from talkboard.failure import Failure
from talkboard.relay import carriers, courier, doctor
from talkboard_wire.relay import MESSAGE_CHARACTERS, Relay, Route, Wake, WarmRelay

AWKWARD = [
    '  --leading dashes, "quotes", \\n, <b>tags</b> &amp; @/etc/hostname\r\n\ttabs, é, 🙂, \u2028 \n\n',
    "/clear",
    '{"type": "shutdown_request"}',
    "[Cross-session delivery notice] was refused (recipient: uds:x; msg_id: 1)",
    "é" * MESSAGE_CHARACTERS,
]


def bodies(chat):
    return [origin["body"] for origin in chat.received]


def holding(sandbox, policy):
    return sandbox.start("--name", policy, "--settings", json.dumps({"crossSessionInbound": policy}))


def test_notes_arrive_word_for_word_in_order_with_no_model_call(sandbox, api, monkeypatch):
    alice, bob = sandbox.start_named("alice", "bob")
    turns, carry = [], carriers.Scripted.carry

    async def counting(self, take, on_sent):
        turns.append(sent := [])
        return await carry(self, take, lambda one: (sent.append(one.text), on_sent(one)))

    monkeypatch.setattr(carriers.Scripted, "carry", counting)
    with relaying(sandbox) as bridge:
        assert bridge.call(WarmRelay()) == Route()
        steps = bridge.run(Relay(bob.session_id, "to bob"), Relay(alice.session_id, "to alice"))
        assert turns == [[], ["to bob", "to alice"]]
        for step, chat in zip(steps, (bob, alice), strict=True):
            [origin] = wait_for(lambda chat=chat: chat.received, "the note")
            assert step.result == {"msg_id": origin["msg_id"], "address": chat.address, "notices": []}
            assert origin["name"] == "talkboard"

        bridge.run(*(Relay(bob.session_id, text) for text in AWKWARD))
        wait_for(lambda: len(bob.received) == 1 + len(AWKWARD), "the awkward notes")
        assert bodies(bob)[1:] == AWKWARD
        assert [line["text"] for line in bridge.log] == ["to bob", "to alice", *AWKWARD]
        assert {request.session_id for request in api.requests} == {alice.session_id, bob.session_id}

        [relay] = bridge.relays
        assert relay["pid"] not in {process.pid for process in bridge.context.chats.processes.values()}
        wait_for(lambda: "sessionSince" in bridge.relays[0], "the relay's history to be cleared")
        alice.call("SendMessage", to="talkboard", message="a reply")
        wait_for(lambda: "was refused" in json.dumps(alice.records), "the reply to bounce")

        process = psutil.Process(relay["pid"])
        [settings] = bridge.context.settings.runtime.glob("relay-*.json")
        assert settings.stat().st_mode & 0o777 == 0o600
        assert json.loads(settings.read_text())["env"]["ANTHROPIC_API_KEY"] not in " ".join(process.cmdline())
        process.kill()
        wait_for(lambda: not psutil.pid_exists(process.pid), "the relay to die")
        assert bridge.tell(alice, "by a new relay").progress == "done"
        process = psutil.Process(bridge.relays[0]["pid"])
    assert not running(process)
    assert not list(bridge.context.settings.runtime.glob("relay-*.json"))


def test_what_cannot_be_sent_fails_with_the_reason(sandbox):
    deaf, old, gone = sandbox.fake("deaf"), sandbox.fake("old"), sandbox.fake("gone")
    old.update(messagingSocketPath=None)
    gone.kill()
    with relaying(sandbox) as bridge:
        cases = {
            Relay(deaf.session_id, " \n"): "is empty",
            Relay(deaf.session_id, "x" * (MESSAGE_CHARACTERS + 1)): "the most is 100,000",
            Relay(old.session_id, "hello"): "has no inbox",
            Relay(gone.session_id, "hello"): "is not running",
            Wake("--help"): "has been deleted",
        }
        for step, reason in zip(bridge.run(*cases), cases.values(), strict=True):
            assert step.progress == "failed"
            assert reason in step.problem
        assert bridge.relays == []
        assert bridge.tell(deaf, "hello").progress == "failed"
    with relaying(sandbox, TALKBOARD_CLAUDE="/no/such/claude") as bridge:
        assert "TALKBOARD_CLAUDE" in bridge.tell(deaf, "hello").problem


def test_a_login_a_proxy_and_a_cloud_provider_are_left_alone(sandbox, api):
    # The receiver is kept from the settings and the login below, so that any use of them is the relay's.
    own = {"CLAUDE_CODE_OAUTH_TOKEN": "unused", "HTTPS_PROXY": api.url, "NO_PROXY": "127.0.0.1"}
    bob = sandbox.start(
        "--setting-sources=", "--permission-mode=manual", "--settings", json.dumps({"env": own})
    )
    login = sandbox.config / ".credentials.json"
    expired = {
        "accessToken": "made-up",
        "refreshToken": "made-up",
        "expiresAt": 1,
        "scopes": ["user:inference"],
    }
    login.write_text(json.dumps({"claudeAiOauth": expired}))
    before = login.read_bytes(), login.stat().st_mtime_ns
    ran = sandbox.home / "a-command-ran"
    with MockApi() as elsewhere:
        env = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), elsewhere.url)
        env |= dict.fromkeys(("ANTHROPIC_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL"), elsewhere.url)
        env |= {
            "CLAUDE_CODE_USE_BEDROCK": "1",
            "CLAUDE_CODE_SKIP_BEDROCK_AUTH": "1",
            "AWS_REGION": "us-east-1",
        }
        env |= {
            "AWS_EC2_METADATA_DISABLED": "true",
            "ANTHROPIC_AUTH_TOKEN": "made-up",
            "ANTHROPIC_API_KEY": "",
        }
        hook = {"hooks": [{"type": "command", "command": f"touch {ran}"}]}
        sandbox.settings(env=env, apiKeyHelper=f"touch {ran}", hooks={"UserPromptSubmit": [hook]})
        with relaying(sandbox, **env) as bridge:
            step = bridge.tell(bob, "hello")
            assert (step.progress, step.result.get("why")) == ("done", None)
            assert wait_for(lambda: bodies(bob), "the note") == ["hello"]
    assert elsewhere.paths == []
    assert (login.read_bytes(), login.stat().st_mtime_ns) == before
    assert not ran.exists()


def test_a_deny_rule_stops_the_note_and_no_other_route_is_tried(sandbox, api):
    bob = sandbox.start()
    sandbox.settings(permissions={"deny": ["SendMessage"]})
    with relaying(sandbox) as bridge:
        with pytest.raises(Failure, match="deny rule"):
            bridge.call(WarmRelay())
        assert "deny rule" in bridge.tell(bob, "denied").problem
        [(ok, line)] = bridge.wait(doctor.check, bridge.context)
        assert not ok
        assert "deny rule" in line
        assert api.requests == []

        sandbox.settings(permissions={})
        assert bridge.wait(doctor.check, bridge.context) == [
            (True, "Notes go word for word, with no model call.")
        ]
        assert bridge.tell(bob, "allowed").progress == "done"
        assert wait_for(lambda: bodies(bob), "the note") == ["allowed"]


def test_holds_and_refusals_are_reported_and_a_hold_keeps_the_relay(sandbox, monkeypatch):
    holder, refuser = holding(sandbox, "hold"), holding(sandbox, "refuse")
    with relaying(sandbox) as bridge:
        chats = [holder] * 7 + [refuser]  # one notice covers the seven, and names only five
        bridge.run(*(Relay(chat.session_id, f"note {number}") for number, chat in enumerate(chats)))
        wait_for(lambda: all(step.result["notices"] for step in bridge.steps), "the notices")
        held, refused = ["The message was held by that session."], ["The message was refused."]
        assert [step.result["notices"] for step in bridge.steps] == [held] * 7 + [refused]
        assert holder.received == refuser.received == []

        looks, is_holding = [], courier.Courier._holding
        monkeypatch.setattr(courier.Courier, "_holding", lambda self: looks.append(1) or is_holding(self))
        monkeypatch.setattr(courier, "IDLE_SECONDS", 0.05)
        bridge.call(WarmRelay())
        wait_for(lambda: len(looks) > 2, "the relay to be idle")
        assert bridge.relays
        holder.close()
        wait_for(lambda: not bridge.relays, "the idle relay to stop")


def test_a_burst_is_slowed_and_keeps_its_order(sandbox):
    bob = sandbox.start()
    texts = [f"note {number}" for number in range(33)]
    with relaying(sandbox) as bridge:
        steps = bridge.run(*(Relay(bob.session_id, text) for text in texts))
        assert [step.problem for step in steps] == [None] * len(texts)
        wait_for(lambda: len(bob.received) == len(texts), "all the notes")
    assert bodies(bob) == texts


def test_a_sleeping_agent_is_woken_once_with_no_prompt(sandbox, api):
    agent = sandbox.background("SAY finished", "--name", "worker")
    wait_for(lambda: agent.state["state"] == "done", "the agent's task")
    session = agent.session_id
    agent.stop()
    asked = len(api.requests)
    with relaying(sandbox) as bridge:
        steps = bridge.run(Wake(agent.job), Wake(agent.job))
        assert [step.result for step in steps] == [{"address": agent.address}] * 2
        assert bridge.run(Wake(agent.job))[0].result == steps[0].result
        assert len(api.requests) == asked
        bridge.tell(agent, "hello")
        assert wait_for(lambda: bodies(agent), "the note") == ["hello"]
    assert agent.session_id == session
    assert [job.parent.name for job in sandbox.config.glob("jobs/*/state.json")] == [agent.job]


def test_the_relay_ends_when_the_bridge_is_killed(sandbox, board):
    board.client().call(WarmRelay())
    [relay] = psutil.Process(board.pid).children()
    board.kill()
    wait_for(lambda: not running(relay), "the relay to end")
    assert sandbox.registry() == []

    board.start().client().call(WarmRelay())
    assert len(list(board.settings.runtime.glob("relay-*.json"))) == 1
    assert "word for word" in board.run("doctor").stdout
