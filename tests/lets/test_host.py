"""The HTTP host, as a page and a local program see it."""

import base64
import json
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from rig.lets import Engine, write_unique
from talkboard_lets.data import MIB
from talkboard_lets.host import app
from talkboard_lets.host.consent import ConsentDesk
from talkboard_lets.host.serving import CSP

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAMAAAACCAYAAACddGYaAAAAC0lEQVR4nGNgwAUAABoAAbw84EEAAAAASUVORK5CYII="
)


# All that needs no secret: pages load these by plain links. An upload's name cannot be guessed.
OPEN = {
    *("/", "/health", "/u/{name}", "/u/{name}/{path:path}"),
    *("/sdk/{path:path}", "/assets/{path:path}", "/uploads/{name}/{file}"),
}


def every_route(routes=None):
    for route in routes or app.build_app(None, None).routes:
        for method in route.methods - {"HEAD"}:
            yield method, route.path


def test_every_route_is_guarded(lets, window):
    main = lets.call("state", what="host")["origin"]
    assert ("POST", "/lip/run") in every_route()
    for origin in (window.origin, main):
        for method, template in every_route():
            url = origin + re.sub(r"\{.*?\}", "x", template) + f"?w={window.id}"
            for token in ("", "wrong", "é"):
                response = lets.http.request(method, url + f"&t={token}")
                if method != "GET" or template not in OPEN:
                    assert (response.status_code, response.json()) == (401, {"error": "bad token"}), url
                assert response.status_code < 500 and window.token not in response.text
                assert response.headers["content-security-policy"] == CSP
                assert response.headers["cache-control"] == "no-store"
                assert response.headers["x-content-type-options"] == "nosniff"
            for foreign in (
                {"host": "rebound.invalid"},
                {"origin": "http://127.0.0.1:1"},
                {"origin": "null"},
                {"sec-fetch-site": "same-site", "sec-fetch-dest": "script"},
            ):
                headers = {"x-lets-token": window.token} | foreign
                assert lets.http.request(method, url, headers=headers).status_code == 403, (url, foreign)


def test_the_consent_port_shows_and_takes_nothing_without_its_secret(lets, new_window):
    window = new_window(permissions={"exec": ["python"]})
    with ThreadPoolExecutor(1) as page:
        asking = page.submit(window.request, "POST", "/lip/run/consent", json={"allow": True})
        url = lets.launched_url()
        origin = url.partition("/ask/")[0]
        for method, template in every_route(ConsentDesk(None).routes):
            for guess in ("x", window.token):
                path, form = re.sub(r"\{.*?\}", guess, template), {"choice": "yes", "proof": guess}
                response = lets.http.request(method, origin + path, data=form, headers={"origin": origin})
                assert response.status_code == 404 and window.unique not in response.text
        lets.answer_consent(agree=False, url=url)
        assert asking.result().json()["allowed"] is False


def test_a_token_is_good_for_its_own_window_only(lets, window, new_window):
    sibling, stranger = lets.window(window.unique), new_window()
    assert sibling.origin == window.origin != stranger.origin
    for route in app.HOST_TOKEN:
        assert window.request(*route.split()).status_code == 401
    for route in app.WINDOW_TOKEN:
        method, path = route.split()
        refused = window.request(method, path, {"w": sibling.id})
        assert refused.status_code in (403, 404) and "unknown window" in refused.text
        assert (
            stranger.request(method, path, {"w": window.id}, {"x-lets-token": window.token}).status_code
            == 401
        )
        assert lets.as_host(method, path, params={"w": window.id}).status_code == 401
    assert window.request("POST", "/lip/event", {"w": ""}).status_code == 400
    assert window.request("GET", "/lip/persona").json() == lets.as_host("GET", "/lip/persona").json()
    assert "secretsAll" in window.request("GET", "/lip/entity").json()
    assert stat.S_IMODE((lets.home / "run" / f"host-{lets.pid}.json").stat().st_mode) == 0o600


def test_arguments_cannot_replace_the_credentials(lets, window):
    opened = lets.call("open", unique=window.unique, args={"w": "x", "t": "y", "intent": "a & é", "n": [1]})
    fragment = parse_qs(urlsplit(opened["url"]).fragment)
    assert (fragment["w"], fragment["intent"], fragment["n"]) == ([opened["windowId"]], ["a & é"], ["[1]"])
    assert len(fragment["t"][0]) > 30 and opened["ignoredArgs"] == ["t", "w"]


def test_files_are_found_beside_the_entry_then_at_the_root_and_nowhere_else(lets, new_window, tmp_path):
    files = {
        "ui/a.js": "beside",
        "a.js": "root",
        "b.mjs": "only root",
        ".env": "secret",
        ".git/config": "secret",
    }
    window = new_window(files, entry="ui/main.html")
    (tmp_path / "private.txt").write_text("secret")
    (window.folder / "out.txt").symlink_to(tmp_path / "private.txt")
    (window.folder / "outside").symlink_to(tmp_path)
    (window.folder / "hidden.txt").symlink_to(".env")
    (window.folder / "in.js").symlink_to("a.js")

    def get(path):
        return lets.http.get(f"{window.origin}/u/{window.unique}{path}")

    assert get("/").text == get("/index.html").text == (window.folder / "ui/main.html").read_text()
    assert [get(path).text for path in ("/a.js", "/b.mjs", "/in.js")] == ["beside", "only root", "root"]
    assert get("/b.mjs").headers["content-type"].startswith("text/javascript")
    assert (get("").status_code, get("").headers["location"]) == (302, f"/u/{window.unique}/")
    for path in (
        "/out.txt",
        "/outside/private.txt",
        "/..%2f..%2f..%2fconfig.json",
        f"/{tmp_path}/private.txt",
    ):
        assert get(path).status_code == 403, path
    for path in ("/.env", "/.git/config", "/hidden.txt", "/ui", "/" + "x" * 300):
        assert get(path).status_code == 404, path
    assert get("/a%00.js").status_code in (403, 404)
    assert lets.http.get(f"{window.origin}/sdk/..%2f..%2fcli.py").status_code == 403
    assert "nobody" in lets.http.get(f"{window.origin}/u/nobody/").json()["error"]


def test_one_unique_is_never_served_from_anothers_origin(lets, window, new_window):
    other = new_window()
    response = lets.http.get(f"{window.origin}/u/{other.unique}/")
    assert (response.status_code, response.headers["location"]) == (302, f"{other.origin}/u/{other.unique}/")


def test_a_page_cannot_forge_an_event(lets, window):
    for kind in (
        "session.consent",
        "session.opened",
        "session.closed",
        "media.image",
        "Media.file",
        "host.x",
    ):
        assert window.emit(kind) == {"accepted": 0, "refused": [f"only the host raises {kind}"]}
    assert window.emit("demo.Odd-name", **{"from": f"unique:graph#{window.id}"}) == {"accepted": 1}
    uploaded = window.request("POST", "/lip/upload", content=b"x").json()
    mine = {"path": uploaded["path"], "mime": "x"}
    forged = [{"path": str(lets.home / "entity/persona.json")}, {"path": uploaded["path"] + "/../.."}, 7, {}]
    window.emit("chat.message", {"text": "half an emoji: \ud83d", "attachments": [*forged, mine]})
    odd, _, message = lets.call("listen", types=["demo.*", "media.*", "chat.*", "session.consent"])["events"]
    assert (odd["t"], odd["from"]) == ("demo.Odd-name", f"{window.unique}#{window.id}")
    assert message["data"] == {"text": "half an emoji: \ud83d", "attachments": [mine]}


def test_bad_input_gets_a_clear_error_and_the_engine_goes_on(lets, window):
    for path, body, status, words in (
        ("/lip/event", b"{oops", 400, "bad JSON"),
        (
            "/lip/event",
            json.dumps({"lip": 1, "dir": "up", "type": "demo.x", "data": "x" * MIB}),
            413,
            "1 MiB",
        ),
        ("/lip/event", b"x" * 4 * MIB, 413, "MiB"),
        ("/lip/upload", b"x" * (25 * MIB + 1), 413, "25 MiB"),
        ("/lip/nothing", b"", 404, "not found"),
    ):
        response = window.request("POST", path, content=body)
        assert response.status_code == status and words in response.json()["error"]
    batch = [7, {"lip": 2}, {"lip": 1, "dir": "up", "type": "demo.fine"}]
    assert window.request("POST", "/lip/event", json=batch).json()["accepted"] == 1
    assert lets.event("demo.fine")["data"] == {}


def test_the_host_names_uploads(lets, window, new_window):
    query = {"source": "../../../x", "name": "../../evil.png", "component": "drop1"}
    first, second = (
        window.request("POST", "/lip/upload", query, {"content-type": "image/png"}, content=PNG).json()
        for _ in "12"
    )
    assert (
        Path(first["path"]).parent == lets.home / "uploads" / window.unique
        and first["path"] != second["path"]
    )
    assert re.fullmatch(rf"/uploads/{window.unique}/\d+-file-[0-9a-f]{{32}}\.png", first["url"])
    assert (first["w"], first["h"], first["componentId"]) == (3, 2, "drop1")
    assert lets.event("media.image")["data"] == first
    assert lets.http.get(window.origin + first["url"]).content == PNG
    assert lets.http.get(new_window().origin + first["url"]).status_code == 404
    for _ in range(50):
        window.request("POST", "/lip/upload", headers={"content-type": "image/png"}, content=PNG[:20])
    assert len(lets.call("state", what="uploads")) == 50


@pytest.mark.parametrize(
    ("mime", "name", "served_as"),
    [
        ("text/html", "a.html", "application/octet-stream"),
        ("text/javascript", "a.js", "application/octet-stream"),
        ("image/svg+xml", "", "image/svg+xml"),
    ],
)
def test_an_upload_is_never_served_as_something_that_runs(lets, window, mime, name, served_as):
    media = window.request(
        "POST", "/lip/upload", {"name": name}, {"content-type": mime}, content=b"<svg/>"
    ).json()
    headers = lets.http.get(window.origin + media["url"]).headers
    assert headers["content-type"] == served_as and headers["x-content-type-options"] == "nosniff"
    assert headers["content-security-policy"].startswith("sandbox;")


def test_a_local_program_can_command_and_listen(lets, window):
    with window.stream() as take:
        sent = lets.as_host("POST", "/lip/command", params={"to": window.id}, json={"type": "demo.go"}).json()
        assert sent["results"][0]["delivered"] == [window.id] and take("demo.go")["from"] == "host"
        window.emit("lip.ready", {"viewport": {"w": 3, "h": 2}})
        (mine,) = (row for row in lets.as_host("GET", "/lip/windows").json() if row["id"] == window.id)
        assert (mine["connected"], mine["ready"], mine["viewport"]) == (True, True, {"w": 3, "h": 2})
    heard = lets.as_host("GET", "/lip/listen", params={"wait_ms": 1000}).json()
    assert {"session.opened", "lip.ready"} <= {event["type"] for event in heard["events"]}
    assert "max" in lets.as_host("GET", "/lip/drain", params={"max": "many"}).json()["error"]


@pytest.mark.parametrize("blocked", ["run", "entity"])
def test_a_home_that_could_not_be_written_is_no_lasting_failure(tmp_path, blocked):
    with Engine(tmp_path) as engine:
        write_unique(engine.uniques, "demo")
        (engine.home / blocked).touch()
        engine.request("tools/call", {"name": "open", "arguments": {"unique": "demo"}}).result(60)
        (engine.home / blocked).unlink()
        window = engine.window("demo")
        assert [each["id"] for each in engine.as_host("GET", "/lip/windows").json()][-1] == window.id


def test_a_pong_does_not_hide_the_next_event_from_the_hook(lets, window):
    with window.stream() as take:
        take("lip.hello")
        asked = lets.start("query", type="lip.ping", reply="lip.pong", to=window.id, timeout_ms=60_000)
        up = {"lip": 1, "dir": "up"}
        events = [up | {"type": "lip.pong", "re": take("lip.ping")["id"]}, up | {"type": "demo.next"}]
        window.request("POST", "/lip/event", json=events)
        assert asked.result(60)["reply"]["t"] == "lip.pong"
    assert "demo.next" in lets.as_host("POST", "/lip/prompt").text
