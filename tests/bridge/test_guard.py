"""Who gets in."""

import os
import stat
import time
from dataclasses import replace

import httpx
import msgspec
import pytest

from rig.bridge import Client, Refused, code_in
from talkboard.access import keys
from talkboard.access.keys import Keys, id_of, sign
from talkboard.failure import Failure
from talkboard.local import lock_or_ask
from talkboard.settings import Settings
from talkboard_wire import codec
from talkboard_wire.documents import DOCUMENT_BYTES, Load, Save

LOAD = msgspec.msgpack.encode(Load("nothing"))
NONCE = "0" * 32


@pytest.fixture
def anyone(running):
    with httpx.Client(base_url=running.origin, trust_env=False, verify=False) as http:
        yield http


def status(http, headers):
    return http.post("/api/load", content=LOAD, headers=headers).status_code


def test_no_route_answers_without_a_secret(running, client, anyone, routes):
    assert {"/api/stream", "/api/submit", "/access/challenge"} <= set(routes.public)
    assert {"/link", "/logout"} <= set(routes.local)
    all_but_the_secret = {**client.headers, "origin": running.origin, "authorization": "Bearer " + "0" * 64}
    for path in {*routes.public, *routes.local, *(f"/api/{codec.tag(call)}" for call in codec.CALLS)}:
        for method in ("GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"):
            for headers in ({"origin": running.origin}, all_but_the_secret):
                response = anyone.request(method, path, headers=headers, content=LOAD)
                expected = {401} if path.startswith("/api/") else {404, 405, 422}
                assert response.status_code in expected, (method, path)
                assert not any(name.startswith("access-control") for name in response.headers)
    assert [path for path in routes.public if not path.startswith("/api/")] == [
        "/access/challenge",
        "/access/answer",
    ]
    for path in ("//api/stream", "/%61pi/stream", "/x/%2e%2e/api/stream", "/API/stream", "/api/stream/"):
        assert anyone.get(running.origin + path).status_code in (401, 404)


def test_a_request_with_everything_right_passes_and_sets_no_cookie(client):
    response = client.http.post("/api/load", content=LOAD, headers={"sec-fetch-site": "same-origin"})
    assert response.status_code == 200
    assert response.headers["cache-control"] == "no-store"
    assert not client.http.cookies


def test_the_host_must_be_right(running, client):
    port = running.port
    for host in (f"evil.test:{port}", f"127.0.0.1.evil.test:{port}", "127.0.0.1", f"127.0.0.1:{port}0", ""):
        assert status(client.http, {"host": host}) == 421
        assert client.http.get("/", headers={"host": host}).status_code == 421


def test_localhost_redirects_to_the_one_origin(running, anyone):
    response = anyone.get("/", headers={"host": f"localhost:{running.port}"})
    assert (response.status_code, response.headers["location"]) == (307, f"{running.origin}/")


def test_the_origin_must_match_and_is_required_on_writes(running, client, anyone):
    for origin in ("null", "http://evil.test", f"{running.origin}0", f"http://localhost:{running.port}"):
        assert status(client.http, {"origin": origin}) == 403
        assert client.http.get("/", headers={"origin": origin}).status_code == 403
    assert status(anyone, client.headers) == 403


def test_other_sites_and_other_local_ports_are_refused(client):
    def page(site, mode):
        return client.http.get("/", headers={"sec-fetch-site": site, "sec-fetch-mode": mode}).status_code

    for site in ("same-site", "cross-site"):
        assert status(client.http, {"sec-fetch-site": site, "sec-fetch-mode": "navigate"}) == 403
        assert page(site, "no-cors") == 403
    assert page("same-site", "navigate") == 403
    assert page("cross-site", "navigate") != 403  # how the redirect file arrives


def test_another_build_is_refused(client):
    assert status(client.http, {"talkboard-build": "another"}) == 409


def test_every_answer_forbids_framing_and_other_hosts(anyone):
    for path in ("/", "/missing", "/api/stream"):
        headers = anyone.get(path).headers
        policy = dict(part.split(" ", 1) for part in headers["content-security-policy"].split("; "))
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert policy["script-src"] == "'self' 'wasm-unsafe-eval'"
        assert policy["connect-src"] == "'self'"
        assert not any("*" in sources or "http" in sources for sources in policy.values())
        assert headers["x-content-type-options"] == "nosniff"


def test_malformed_and_oversized_requests_are_refused(client):
    for body in (b"", b"\xc1", b"\x91" * 100_000, msgspec.msgpack.encode({"type": "load", "name": 1})):
        assert client.http.post("/api/load", content=body).status_code == 400
    assert "over the limit" in client.http.post("/api/save", content=bytes(DOCUMENT_BYTES + 2**17)).text
    assert "over the limit" in client.http.post("/access/challenge", content=bytes(2000)).text


def test_a_code_works_once(running):
    code = code_in(running.fresh_url())
    Client(running.origin, code).prove().close()
    second = Client(running.origin, code)
    with pytest.raises(Refused, match="403"):
        second.prove()
    second.close()


@pytest.fixture
def ring(home):
    ring = Keys(Settings.read(home.env | {"TALKBOARD_DATA": "~/data"}, port=1))
    ring.expect("code")
    return ring


def page_proof(nonce, origin="http://127.0.0.1:1"):
    return sign(b"code", "page", origin, NONCE, nonce).hex()


def test_a_code_expires(ring, monkeypatch):
    assert ring.challenge(id_of(b"code"), NONCE)
    later = time.time() + keys.CODE_SECONDS + 1
    monkeypatch.setattr(keys.time, "time", lambda: later)
    assert ring.challenge(id_of(b"code"), NONCE) is None


def test_a_proof_cannot_be_reflected_replayed_or_relayed_from_another_port(ring):
    nonce, bridge_proof = ring.challenge(id_of(b"code"), NONCE)
    assert ring.answer(nonce, bridge_proof) is None
    assert ring.answer(nonce, page_proof(nonce)) is None
    nonce, _ = ring.challenge(id_of(b"code"), NONCE)
    assert ring.answer(nonce, page_proof(nonce, "http://127.0.0.1:2")) is None
    nonce, _ = ring.challenge(id_of(b"code"), NONCE)
    assert ring.admits(ring.answer(nonce, page_proof(nonce)))
    assert ring.answer(nonce, page_proof(nonce)) is None


def test_a_key_outlasts_a_restart_a_bearer_does_not_and_logout_ends_both(home):
    bridge = home.bridge()
    client = bridge.client()
    bridge.restart()
    assert status(client.http, {}) == 401
    stream = client.prove().stream()
    unused = Client(bridge.origin, code_in(bridge.url))

    assert bridge.run("logout").returncode == 0
    stream.wait_closed()
    assert status(client.http, {}) == 401
    for locked in (client, unused):
        with pytest.raises(Refused, match="403"):
            locked.prove()
    unused.close()

    client = bridge.client()
    bridge.stop()
    assert bridge.run("logout").returncode == 0
    bridge.start()
    with pytest.raises(Refused, match="403"):
        client.prove()


def test_other_users_can_reach_neither_the_socket_nor_the_keys(running, client):
    settings = running.settings
    client.call(Save("boards/private", b"{}", None))
    files = [path for path in settings.data.rglob("*") if path.is_file()]
    for path in (settings.data, settings.runtime, settings.socket, settings.data / keys.KEYS_FILE, *files):
        assert stat.S_IMODE(os.stat(path).st_mode) & 0o077 == 0, path


def test_a_runtime_folder_that_someone_else_laid_out_is_refused(home):
    (home.path / "run").symlink_to(home.project)
    settings = replace(Settings.read(home.env | {"TALKBOARD_DATA": "~/data"}), runtime=home.path / "run")
    with pytest.raises(Failure, match="another user"), lock_or_ask(settings, "/status"):
        pass
