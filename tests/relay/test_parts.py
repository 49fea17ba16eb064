"""The relay's parts that need no CLI: the endpoint's guards, notices, policy files and the log."""

import asyncio
import json
import resource
import signal

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkboard.failure import Failure
from talkboard.relay import policy, sent
from talkboard.relay.endpoint import Endpoint
from talkboard.relay.letters import notices_in
from talkboard.relay.sent import log_sent

CALL = {"to": "uds:/somewhere", "message": "the note"}


def test_the_endpoint_needs_its_key_and_fires_each_trigger_once():
    async def main():
        heard = []
        endpoint = Endpoint(heard.append)
        await endpoint.open()
        trigger = endpoint.prepare(lambda: [CALL])
        async with httpx.AsyncClient(base_url=endpoint.url, trust_env=False) as client:

            async def ask(*messages, key=endpoint.key):
                body = {
                    "model": "m",
                    "messages": [{"role": role, "content": text} for role, text in messages],
                }
                answer = await client.post(
                    "/v1/messages", content=json.dumps(body), headers={"x-api-key": key}
                )
                return answer.json()["content"][0].get("input") if answer.is_success else answer.status_code

            assert await ask(("user", trigger), key="") == 401
            assert await ask(("user", trigger), key="0" * 64) == 401
            assert heard == []
            assert await ask(("user", 7)) == 400
            assert await ask(("user", trigger[:-1] + "\ud83d")) is None
            assert await ask(("user", trigger), ("assistant", "ok"), ("user", "later")) is None
            assert await ask(("user", [{"type": "tool_result", "content": trigger}])) is None
            assert await ask(("user", [{"type": "text", "text": trigger}])) == CALL
            assert await ask(("user", trigger)) is None

            withdrawn = endpoint.prepare(lambda: [CALL])
            assert endpoint.withdraw(withdrawn)
            assert await ask(("user", withdrawn)) is None
            endpoint.close()
        async with httpx.AsyncClient(trust_env=False) as client:
            with pytest.raises(httpx.ConnectError):
                await client.get(endpoint.url)

    asyncio.run(main())


def test_both_wordings_of_recorded_notices_give_the_same_outcomes(shared):
    path = shared / "claude-code/recorded/messaging/transcripts/policy-alice.jsonl"
    records = list(map(json.loads, path.read_bytes().splitlines()))
    told_user = [record["content"] for record in records if record.get("subtype") == "informational"]
    told_model = [record["message"]["content"] for record in records if record.get("isMeta")]
    shown, heard = (
        [notice for text in texts for notice in notices_in(text)] for texts in (told_user, told_model)
    )

    assert [notice.outcome for notice in shown] == [notice.outcome for notice in heard]
    assert {notice.outcome for notice in heard} >= {"held", "refused", "approved", "denied", "expired"}
    assert all(len(notice.msg_ids) == 1 for notice in heard)


@given(st.text())
def test_ordinary_text_is_no_notice(text):
    assert list(notices_in(text)) == []


def test_policy_files(tmp_path, monkeypatch):
    config, managed, preferences = (tmp_path / name for name in ("config", "managed", "preferences"))
    monkeypatch.setattr(policy, "MANAGED_FOLDERS", (managed,))
    monkeypatch.setattr(policy, "MANAGED_PREFERENCES", preferences)
    assert policy.policy_file(config) is None
    config.mkdir()
    (config / "remote-settings.json").write_text("{}")
    assert policy.policy_file(config) is None

    for path in (
        managed / "managed-settings.json",
        managed / "managed-settings.d/10-rules.json",
        preferences / policy.PROFILE,
        preferences / "ada" / policy.PROFILE,
        config / "remote-settings.json",
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text('{"permissions":{}}')
        assert policy.policy_file(config) == path
        path.unlink()


def logged(path):
    return [json.loads(line)["text"] for line in path.read_bytes().splitlines()]


def test_the_log_is_private_and_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(sent, "FILE_BYTES", 1000)
    texts = [f"note {number}\n“é” " + "x" * 200 for number in range(21)]
    for text in texts:
        log_sent(tmp_path, "note", "a-session", text)

    kept = logged(tmp_path / "sent.1.jsonl") + logged(tmp_path / "sent.jsonl")
    assert kept == texts[-5:]
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}


def test_a_write_that_fails_half_way_leaves_the_log_whole(tmp_path):
    log_sent(tmp_path, "note", "a-session", "first")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, limits[1]))
    try:
        with pytest.raises(Failure, match="Nothing was sent"):
            log_sent(tmp_path, "note", "a-session", "x" * 6_000_000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    log_sent(tmp_path, "note", "a-session", "second")
    assert logged(tmp_path / "sent.jsonl") == ["first", "second"]
