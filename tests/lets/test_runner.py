"""The runner, on real Deno: what a program can do, and what it cannot."""

import json
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from rig.chats import running
from rig.lets import Engine, eventually
from talkboard_lets.manifest import load
from talkboard_lets.runner import sandbox
from talkboard_lets.runner.grants import Grants
from talkboard_lets.status import remove_leftovers

SPIN = "console.log('up'); for (;;);"


@pytest.fixture
def listener():
    """A loopback server of the test's own, which no program may reach."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.fixture
def allowed(lets, new_window):
    """A window whose unique may run JavaScript."""
    window = new_window(permissions={"exec": ["javascript"]})
    unique, grants = load(window.folder, "user"), Grants(lets.home)
    grants.grant(unique, grants.question(unique)[1])
    return window


def post_run(window, code="console.log(1)", lang="javascript"):
    return window.request("POST", "/lip/run", json={"lang": lang, "code": code, "run": "r1"})


def started(window, code):
    query = {"w": window.id, "t": window.token}
    job = {"lang": "javascript", "code": code, "timeoutMs": 120_000}
    return window.http.stream("POST", f"{window.origin}/lip/run", params=query, json=job)


def programs_of(engine):
    return [child for child in psutil.Process(engine.pid).children() if running(child)]


def test_scripts_have_input_output_an_exit_status_and_a_folder(lets, window):
    code = """
        const fs = require("fs"); const name: string = fs.readFileSync(0, "utf8");
        fs.writeFileSync("note.txt", name); console.log("hi", fs.readFileSync("note.txt", "utf8"));
        console.error(Object.keys(process.env).filter((key) => /LETS|BROWSER|CLAUDE/.test(key)).length);
        process.exit(3);
    """
    with window.stream() as take:
        result = lets.call(
            "run", lang="typescript", code=code, stdin="é😀", to=window.id, emit="demo.out", run="r"
        )
        lines = [take("demo.out")["data"] for _ in range(4)]
    assert (result["stdout"], result["stderr"], result["exit"], result["sandbox"]) == (
        "hi é😀\n",
        "0\n",
        3,
        "deno",
    )
    assert [line["seq"] for line in lines] == [0, 1, 2, 3] and (lines[3]["done"], lines[3]["exit"]) == (
        True,
        3,
    )
    assert not any((lets.home / "run/jobs").iterdir())


def test_a_script_cannot_get_out(lets, listener, tmp_path):
    outside, port = tmp_path / "private.json", listener.getsockname()[1]
    outside.write_text('"PRIVATE"')
    marker = tmp_path / "started"
    static = f'import secret from "{outside.as_uri()}" with {{type: "json"}}; console.log(secret);'
    attempts = {
        "read": f"Deno.readTextFile('{outside}')",
        "read through node": f"require('fs').readFileSync('{outside}', 'utf8')",
        "require": f"require('{outside}')",
        "import": f"import('{outside.as_uri()}', {{with: {{type: 'json'}}}})",
        "import through a data URL": "import('data:text/javascript,' + encodeURIComponent(source))",
        "import in a worker": "inWorker(source)",
        "link": f"Deno.symlink('{outside}', 'link')",
        "write": f"Deno.writeTextFile('{outside}', 'x')",
        "fetch": f"fetch('http://127.0.0.1:{port}/')",
        "connect": f"Deno.connect({{hostname: '127.0.0.1', port: {port}}})",
        "remote import": f"import('http://127.0.0.1:{port}/a.js')",
        "process": f"new Deno.Command('/bin/touch', {{args: ['{marker}']}}).output()",
        "process through node": f"require('child_process').execFileSync('/bin/touch', ['{marker}'])",
    }
    code = f"""
        const source = {json.dumps(static)};
        function inWorker(text) {{
            Deno.writeTextFileSync("worker.mjs", text + "postMessage(1); close();");
            const worker = new Worker(new URL("worker.mjs", import.meta.url), {{type: "module"}});
            return new Promise((resolve, reject) => {{
                worker.onmessage = resolve;
                worker.onerror = (event) => {{ event.preventDefault(); reject(event); }};
            }});
        }}
    """ + "".join(
        f"try {{ await {attempt}; console.log('ESCAPED {name}'); }} "
        f"catch (e) {{ console.log('{name}:', e.message.split('\\n')[0]); }}"
        for name, attempt in attempts.items()
    )
    printed = lets.call("run", lang="javascript", code=code)["stdout"]
    assert [line.partition(":")[0] for line in printed.splitlines()] == list(attempts), printed
    assert all("requires" in line.lower() for line in printed.splitlines()[:-1]), printed
    result = lets.call("run", lang="javascript", code=static)
    assert (result["exit"], result["stdout"]) == (1, "") and "Requires read access" in result["stderr"]
    assert outside.read_text() == '"PRIVATE"' and not marker.exists()


def test_python_runs_and_cannot_get_out(lets, listener, tmp_path):
    (tmp_path / "private.txt").write_text("PRIVATE")
    code = f"""
import js, sys
from pyodide.ffi import run_sync
print("hi", input(), sys.stdin.read(), __name__)
for attempt in (
    lambda: open("{tmp_path}/private.txt").read(),
    lambda: js.Deno.readTextFileSync("{tmp_path}/private.txt"),
    lambda: js.Deno.chdir("../pyodide") or js.Deno.writeTextFileSync("./note", ""),
    lambda: run_sync(js.fetch("http://127.0.0.1:{listener.getsockname()[1]}/")),
    lambda: js.Deno.Command.new("/bin/true").outputSync(),
):
    try:
        print("ESCAPED", attempt())
    except Exception as error:
        print(str(error).split(" access")[0].split(": '")[0])
print("no newline", end="")
1 / 0
"""
    result = lets.call("run", lang="python", code=code, stdin="é\nrest")
    assert result.get("stdout", "").splitlines() == [
        "hi é rest __main__",
        "[Errno 44] No such file or directory",
        *(f"NotCapable: Requires {what}" for what in ("read", "write", "net", "run")),
        "no newline",
    ], result
    assert (result["exit"], result["sandbox"]) == (1, "deno-pyodide")
    assert result["stderr"].startswith('Traceback (most recent call last):\n  File "main.py", line 17')


@pytest.mark.parametrize(
    ("limit", "code"),
    [
        ("timeout", SPIN),
        ("output", "for (;;) console.log('x'.repeat(9999));"),
        (
            "memory",
            "const all = []; while (all.length < 99) all.push(new Uint8Array(1e7).fill(1)); for (;;);",
        ),
        ("disk", "for (let n = 0; n < 9; n++) Deno.writeFileSync('f' + n, new Uint8Array(1e7)); for (;;);"),
        ("disk", "Deno.mkdirSync('a/'.repeat(1500), {recursive: true}); setInterval(() => {}, 99);"),
        (
            "disk",
            "for (let n = 0; n < 30; n++) { Deno.mkdirSync('b'); if (n) Deno.renameSync('a', 'b/' + "
            "'c'.repeat(250)); Deno.renameSync('b', 'a'); } setInterval(() => {}, 99);",
        ),
        (
            "disk",
            "const open = []; for (let n = 0; n < 9; n++) { open.push(Deno.createSync('f')); "
            "Deno.removeSync('f'); open[n].truncateSync(1e7); } setInterval(() => open, 99);",
        ),
    ],
    ids=["time", "output", "memory", "files", "deep folders", "long paths", "deleted files"],
)
def test_a_program_is_stopped_at_its_limit(lets, limit, code):
    (lets.home / "config.json").write_text('{"runner": {"memoryMb": 256}}')
    result = lets.call("run", lang="javascript", code=code, timeout_ms=1000 if limit == "timeout" else 20_000)
    assert (result["killed"], result["exit"], result["timedOut"]) == (limit, None, limit == "timeout")
    assert result["bytes"] <= 2**20 and len(result["stdout"]) <= 8000 and not programs_of(lets)
    assert not list(lets.home.glob("run/jobs/*"))


def test_output_streams_two_jobs_run_at_once_and_they_end_with_their_page(lets, allowed):
    with started(allowed, SPIN) as first, started(allowed, SPIN) as second:
        readers = [response.iter_lines() for response in (first, second)]
        for lines in readers:
            assert [json.loads(next(lines))["stream"] for _ in range(2)] == ["system", "stdout"]
        busy = post_run(allowed)
        assert (busy.status_code, busy.json()["error"]) == (429, "busy")
    eventually(
        lambda: not programs_of(lets) and not any((lets.home / "run/jobs").iterdir()), "the jobs to end"
    )
    assert (
        json.loads(post_run(allowed).text.splitlines()[-1]).items()
        >= {"run": "r1", "done": True, "exit": 0}.items()
    )


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it ends at its time limit instead")
def test_a_program_does_not_outlive_a_killed_engine(tmp_path):
    with Engine(tmp_path) as engine:
        engine.start(
            "run", lang="javascript", code="Deno.writeTextFileSync('up', ''); for (;;);", timeout_ms=120_000
        )
        eventually(lambda: list(engine.home.glob("run/jobs/*/work/up")), "the program")
        (program,) = programs_of(engine)
        engine.process.kill()
        eventually(lambda: not running(program), "the program to end")
    remove_leftovers(engine.home)
    assert [*engine.home.glob("run/jobs/*"), *engine.home.glob("status/*.json")] == []


def test_refusals(lets, allowed):
    def refusal(response):
        return response.status_code, response.json()["error"]

    info = allowed.request("GET", "/lip/run/info").json()
    assert (info["enabled"], info["allowed"], info["exec"]) == (True, True, ["javascript"])
    assert info["languages"]["javascript"]["ok"] and info["limits"]["concurrent"] == 2
    assert refusal(post_run(allowed, lang="python")) == (403, "not-declared")
    assert refusal(post_run(allowed, code="")) == refusal(post_run(allowed, code=7)) == (400, "bad-request")
    assert refusal(allowed.request("POST", "/lip/run", content=b"{")) == (400, "bad-request")
    assert lets.call("run", lang="cobol", code="x")["error"] == "unavailable"
    (lets.home / "config.json").write_text('{"runner": {"enabled": false}}')
    assert refusal(post_run(allowed)) == (403, "disabled")
    assert lets.call("run", lang="javascript", code="1")["error"] == "disabled"


def test_without_deno_the_install_command_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "deno", None)
    assert "pipx inject talkboard deno" in sandbox.missing_for("python")


def test_consent_is_tied_to_folder_and_content_and_can_be_revoked(lets, allowed):
    def consent(window, allow):
        return window.request("POST", "/lip/run/consent", json={"allow": allow}).json()

    assert consent(allowed, True) == {"allowed": True, "unique": allowed.unique}
    taken_over = lets.project / ".lets/uniques" / allowed.unique
    shutil.copytree(allowed.folder, taken_over)
    assert post_run(lets.window(allowed.unique)).json()["error"] == "consent"
    (allowed.folder / "added.js").touch()
    assert post_run(allowed).json()["error"] == "consent"
    (allowed.folder / "added.js").unlink()
    assert post_run(allowed).status_code == 200
    assert consent(allowed, False)["allowed"] is False and post_run(allowed).json()["error"] == "consent"

    with ThreadPoolExecutor() as pool:
        asking = pool.submit(consent, allowed, True)
        url = lets.launched_url()
        (allowed.folder / "swapped-while-asking.js").touch()
        lets.answer_consent(url=url)
        assert asking.result(60)["allowed"] is False
        for _ in range(3):
            asking = pool.submit(consent, allowed, True)
            lets.answer_consent(agree=False)
            assert asking.result(60) == {"allowed": False, "unique": allowed.unique}
    assert f"talkboard lets allow {allowed.unique}" in consent(allowed, True)["message"]


def test_a_mistyped_setting_or_grant_is_named_and_runs_nothing(lets, allowed):
    (lets.home / "config.json").write_text('{"runner": {"enable": false, "allow": {}}}')
    assert "`enable`" in lets.call("run", lang="js", code="1")["error"]
    (lets.home / "config.json").write_text('{"runner": {"allow": {}}, "mode": "web"}')
    (lets.home / "consent.json").write_text(json.dumps({"runner": {str(allowed.folder): True}}))
    try:
        assert "consent.json" in post_run(allowed).json()["error"]
    finally:
        (lets.home / "consent.json").unlink()
