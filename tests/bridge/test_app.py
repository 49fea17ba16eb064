"""The app's files, and the browser's half of the handshake in real Chromium."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from rig.bridge import code_in, url_in

ROOT = Path(__file__).resolve().parents[2]

# The real command, serving a small app that holds only `webapp/js/access`.
WITH_APP = """
import dataclasses, pathlib, sys
from talkboard import cli, settings
read, app = settings.Settings.read, pathlib.Path(sys.argv.pop(1))
settings.Settings.read = lambda *args: dataclasses.replace(read(*args), app=app)
sys.exit(cli.main())
"""
BUNDLE = """
const [entry, outDir] = process.argv.slice(1);
const lib = { entry, formats: ["es"], fileName: () => "access.js" };
await (await import("vite")).build({ configFile: false, logLevel: "error", build: { outDir, lib } });
"""
START = """async ([build, code]) => {
  const { Access } = await import("/assets/access.js");
  window.access = new Access(build);
  access.offer(code);
}"""
ASK = """() => access.fetch("/api/load", { method: "POST", body: "private" })
  .then((response) => response.status === 400 ? "in" : response.status, (error) => error.kind)"""
LISTEN = """async () => {
  const body = (await access.fetch("/api/stream")).body;
  window.lost = body.pipeTo(new WritableStream()).catch(() => {});
}"""
STORED_KEY = """async () => {
  const result = (request) => new Promise((done) => { request.onsuccess = () => done(request.result); });
  const database = await result(indexedDB.open("talkboard-access"));
  const { key } = await result(database.transaction("keys").objectStore("keys").get("bridge"));
  return key.extractable;
}"""


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    app = tmp_path_factory.mktemp("built") / "app"
    entry = ROOT / "webapp/js/access/index.ts"
    subprocess.run(["node", "--input-type=module", "-e", BUNDLE, entry, app / "assets"], cwd=ROOT, check=True)
    (app / "index.html").write_text("<!doctype html><title>app</title>")
    (app / "build.json").write_text('{"build": "b1"}')
    (app / "python.wasm").write_bytes(bytes(range(256)) * 20_000)
    (app.parent / "secret.txt").write_text("SECRET")
    return [sys.executable, "-c", WITH_APP, str(app)]


def visit(page, bridge, code="", build="b1"):
    page.goto(bridge.origin)
    page.evaluate(START, [build, code])
    return page.evaluate(ASK)


def test_the_apps_files_are_typed_cached_and_all_that_is_served(home, command):
    http = home.bridge(command=command).client().http
    page, script, wasm = map(http.get, ("/", "/assets/access.js", "/python.wasm"))
    assert "<title>app" in page.text and page.headers["cache-control"] == "no-cache"
    assert "immutable" in script.headers["cache-control"] and "javascript" in script.headers["content-type"]
    assert (wasm.headers["content-type"], wasm.content) == ("application/wasm", bytes(range(256)) * 20_000)
    assert http.get("/python.wasm", headers={"if-none-match": wasm.headers["etag"]}).status_code == 304
    for path in (
        "/%2e%2e/secret.txt",
        "/assets/..%2f..%2fsecret.txt",
        "/assets/",
        "/assets/gone.js",
        "/a%00",
    ):
        missing = http.get(path)
        assert (missing.status_code, missing.headers["cache-control"]) == (404, "no-store")


def test_a_browser_trades_the_code_for_a_key_that_lasts_until_logout(home, command, new_page):
    bridge, page, other = home.bridge(command=command), new_page(), new_page()
    code, sent = code_in(bridge.url), []
    page.on("request", lambda request: sent.append(f"{request.url} {request.post_data}"))
    assert visit(page, bridge) == "locked"
    assert visit(page, bridge, code) == "in"
    assert code not in str(sent)
    assert page.evaluate(STORED_KEY) is False
    assert visit(other, bridge, code) == "locked"
    assert visit(page, bridge, code, build="b0") == "outdated"
    assert visit(page, bridge, code) == "in"

    bridge.stop()
    assert page.evaluate(ASK) == "away"
    bridge.start()
    page.evaluate(LISTEN)
    assert page.evaluate(ASK) == "in"
    bridge.run("logout")
    assert page.evaluate(ASK) == "locked"

    other.add_init_script("indexedDB.open = () => { throw new DOMException('no', 'SecurityError'); }")
    assert visit(other, bridge, code_in(bridge.fresh_url())) == "in"
    bridge.restart()
    assert other.evaluate(ASK) == "in"


def test_the_redirect_file_and_localhost_lead_to_the_page_with_the_code(home, command, page):
    bridge = home.bridge(command=command)
    browser = home.program("browser", "true")
    url = url_in(bridge.run("--port", bridge.port, BROWSER=str(browser), DISPLAY=":0").stdout)
    for way_in in ((bridge.settings.runtime / "open.html").as_uri(), url.replace("127.0.0.1", "localhost")):
        page.goto(way_in, wait_until="commit")
        page.wait_for_url(url)
        assert page.title() == "app"


@pytest.mark.parametrize("listening", [True, False], ids=["with a stream", "without"])
def test_a_later_program_on_the_port_is_handed_nothing(home, command, page, listening):
    bridge, received = home.bridge(command=command), []
    answers = [{"locked": True}, {"nonce": "0" * 32, "proof": "0" * 64, "bearer": "x"}]

    class Stranger(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            received.append((self.path, self.headers["authorization"], *sorted(json.loads(body))))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(answers.pop()).encode())

    assert visit(page, bridge, code_in(bridge.url)) == "in"
    if listening:
        page.evaluate(LISTEN)
    bridge.kill()
    page.evaluate("window.lost")
    with ThreadingHTTPServer(("127.0.0.1", bridge.port), Stranger) as stranger:
        threading.Thread(target=stranger.serve_forever, args=(0.02,), daemon=True).start()
        kinds = [page.evaluate(ASK), page.evaluate(ASK)]
        stranger.shutdown()
    assert kinds == ["away", "locked"]
    assert received == [("/access/challenge", None, "id", "nonce")] * 2
    bridge.start()
    assert page.evaluate(ASK) == "in"
