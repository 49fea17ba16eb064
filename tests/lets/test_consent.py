"""The consent page in Chromium: the person can press it, and a unique cannot."""

import json

import pexpect
from playwright.sync_api import expect

from rig.lets import COMMAND, Engine, commit, write_store, write_unique

POST = """([path, body]) => {
    const window = new URLSearchParams(location.hash.slice(1));
    const options = {method: "POST", body: JSON.stringify(body), headers: {"x-lets-token": window.get("t")}};
    return fetch(`${path}?w=${window.get("w")}`, options).then((response) => response.text());
}"""
RUN = ["/lip/run", {"lang": "javascript", "code": "console.log(6 * 7)"}]


def test_a_program_runs_only_after_the_person_allows_it(lets, new_window, new_page, axe):
    window = new_window(permissions={"exec": ["javascript"]}, title="<b>Calc</b>")
    page, person = new_page(), new_page()
    page.goto(window.opened["url"])
    assert json.loads(page.evaluate(POST, RUN))["error"] == "consent"
    page.evaluate(f"() => {{ window.answer = ({POST})(['/lip/run/consent', {{allow: true}}]) }}")
    url = lets.launched_url()
    origin = url.partition("/ask/")[0]
    assert origin != window.origin and origin not in json.dumps([lets.call("state"), lets.status()])
    assert json.loads(page.evaluate(POST, RUN))["error"] == "consent", "asking is not being allowed"

    person.goto(url)
    expect(person.get_by_role("heading")).to_have_text(f"Let {window.unique} run code?")
    expect(person.get_by_text("<b>Calc</b> 1.0.0")).to_be_visible()
    axe(person)
    assert lets.http.get(url).status_code == 404, "the address works once"
    proof = person.locator("[name=proof]").input_value()
    for form, sender in (
        ({"proof": ""}, origin),
        ({"proof": window.token}, origin),
        ({"proof": proof}, window.origin),
    ):
        forged = lets.http.post(f"{origin}/answer", data=form | {"choice": "yes"}, headers={"origin": sender})
        assert forged.status_code in (403, 404)
    assert json.loads(page.evaluate(POST, RUN))["error"] == "consent"

    person.get_by_role("button", name="Allow").click()
    expect(person.get_by_role("heading")).to_have_text("You agreed")
    assert json.loads(page.evaluate("answer")) == {"allowed": True, "unique": window.unique}
    assert lets.event("session.consent")["data"]["runner"] is True
    assert '"text":"42\\n"' in page.evaluate(POST, RUN)
    assert lets.command("revoke", window.unique).returncode == 0
    assert json.loads(page.evaluate(POST, RUN))["error"] == "consent"


def test_a_unique_is_installed_from_a_store_and_a_tampered_one_is_refused(lets, page, tmp_path):
    entries = [
        {"name": name, "repo": str(tmp_path / name), "sha": commit(write_unique(tmp_path, name))}
        for name in ("honest", "tampered")
    ]
    entries[1]["manifestSha256"] = "0" * 64
    lets.call("store", action="add_store", name="shop", repo=str(write_store(tmp_path / "shop", entries)))
    refused = lets.call("store", action="install", name="tampered", confirm=True, force=True)
    assert "differs" in refused["problems"][0] and not (lets.uniques / "tampered").exists()

    installing = lets.start("store", action="install", name="honest", confirm=True)
    url = lets.launched_url()
    (redirect,) = (path for path in lets.home.glob("run/open-*.html") if url in path.read_text())
    page.goto(redirect.as_uri())
    expect(page.get_by_text(entries[0]["sha"])).to_be_visible()
    assert not (lets.uniques / "honest").exists() and not redirect.exists()
    page.get_by_role("button", name="Install").click()
    assert installing.result(60)["sha"] == entries[0]["sha"]
    page.goto(lets.call("open", unique="honest")["url"])
    expect(page.get_by_role("heading")).to_have_text("honest")


def test_with_no_browser_the_person_is_sent_to_a_terminal(tmp_path):
    with Engine(tmp_path, {"BROWSER": "/bin/false"}) as engine:
        write_unique(engine.uniques, "calc", permissions={"exec": ["python"]})
        window = engine.window("calc")
        answer = window.request("POST", "/lip/run/consent", json={"allow": True}).json()
        assert answer["allowed"] is False and answer["message"].endswith("talkboard lets allow calc")
        assert engine.command("allow", "calc").returncode == 1
        with pexpect.spawn(
            COMMAND[0], [*COMMAND[1:], "allow", "calc"], env=engine.env, timeout=60
        ) as terminal:
            terminal.expect_exact("Allow? [y/N]")
            terminal.sendline("y")
            terminal.expect_exact("may run code")
        assert window.request("GET", "/lip/run/info").json()["allowed"] is True
