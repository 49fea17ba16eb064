"""The relay that asks a model, which the mock plays."""

import json
import sys

from rig.chats import wait_for
from rig.mock_api import ApiError, text, tool_use
from rig.relaying import relaying
from talkboard_wire.relay import Relay, WarmRelay


def courier(api, copy=lambda message: message):
    """Have the mock do the relay's job. Returns the list of the requests that asked for it."""
    asked = []

    @api.add
    def answer(request):
        orders = [words for words in request.new_texts if words.startswith('[{"to"')]
        if not orders:
            return None
        asked.append(request)
        calls = [{"to": order["to"], "message": copy(order["message"])} for order in json.loads(orders[0])]
        return [tool_use("SendMessage", call) for call in calls]

    return asked


def test_under_a_policy_a_model_carries_notes_and_its_rewording_shows(sandbox, api):
    bob = sandbox.start()
    holder = sandbox.start("--settings", '{"crossSessionInbound": "hold"}')
    private = sandbox.home / "private.txt"
    private.write_text("the contents of a private file")
    asked = courier(api, lambda message: message.replace("colour", "color"))
    with relaying(sandbox, TALKBOARD_MODEL="sonnet") as bridge:
        assert bridge.call(WarmRelay()).why is None
        (sandbox.config / "remote-settings.json").write_text('{"cleanupPeriodDays": 90}')
        route = bridge.call(WarmRelay())
        assert "policy" in route.why
        assert (route.model, api.requests) == ("sonnet", [])

        first, _ = bridge.run(
            Relay(bob.session_id, "pick a colour"), Relay(holder.session_id, f"see @{private}")
        )
        assert (first.result["sent"], first.result["why"]) == ("pick a color", route.why)
        assert first.result["model"] == asked[0].body["model"]
        assert "sonnet" in first.result["model"]
        assert len(asked) == 1
        assert "contents of a private file" not in json.dumps(asked[0].body)
        assert wait_for(lambda: bob.received, "the note")[0]["msg_id"] == first.result["msg_id"]
        assert [(line["kind"], line["text"]) for line in bridge.log][-1] == ("reworded", "pick a color")

        wait_for(lambda: bridge.steps[1].result["notices"], "the hold")
        holder.close()
        wait_for(lambda: len(bridge.steps[1].result["notices"]) == 2, "the expiry")
        assert [step.result["notices"] for step in bridge.steps] == [
            [],
            ["The message was held by that session.", "The message was not approved before expiry."],
        ]

        assert bridge.tell(bob, "another").progress == "done"
        assert "pick a colo" not in json.dumps(asked[1].body)

        api.add(lambda request: [text("I would rather not.")] if "declined" in request.prompt else None)
        assert "I would rather not." in bridge.tell(bob, "declined").problem

        @api.add
        def out_of_credit(request):
            raise ApiError(400, "No credit is left.")

        assert "No credit is left." in bridge.tell(bob, "unpaid").problem


def test_a_model_is_used_when_the_endpoint_is_not_reached(sandbox, api):
    pinned = sandbox.bin / "claude-with-a-pinned-address"
    pinned.write_text(
        f"#!{sys.executable}\n"
        "import os, sys\n"
        "at = sys.argv.index('--settings')\n"
        "os.execvp('claude', sys.argv[:at] + sys.argv[at + 2:])\n"
    )
    pinned.chmod(0o755)
    bob = sandbox.start()
    courier(api)
    with relaying(sandbox, TALKBOARD_CLAUDE=str(pinned)) as bridge:
        step = bridge.tell(bob, "hello")
        assert "did not reach" in step.result["why"]
        assert len(bridge.relays) == 1
    assert [origin["body"] for origin in wait_for(lambda: bob.received, "the note")] == ["hello"]
