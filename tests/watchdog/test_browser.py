"""Traffic, flags and collisions, in Chromium."""

import subprocess

from playwright.sync_api import expect

from rig.chats import wait_for
from rig.mock_api import text, tool_use
from rig.page import arrow, button, card, open_board
from rig.records import now
from rig.themes import accessible

COUNT_PULSES = """
window.pulses = 0;
const animate = Element.prototype.animate;
Element.prototype.animate = function (...given) {
    if (this.matches("[data-link]")) pulses += 1;
    return animate.apply(this, given);
};
"""


def edit(chat, path):
    chat.result(chat.tool("Edit", file_path=f"{chat.cwd}/{path}", old_string="a", new_string="b"))


def test_traffic_nobody_drew_gets_a_faint_arrow_that_one_click_keeps(sandbox, board, page):
    alice, bob = sandbox.fake("alice"), sandbox.fake("bob", status="busy")
    page.add_init_script(COUNT_PULSES)
    open_board(page, board, alice, bob)
    bob.receive(alice.send(bob, "Which port does the API use?"))
    faint = page.locator(f'[data-faint-arrow="{alice.session_id}>{bob.session_id}"]')
    expect(faint.get_by_role("img", name="1 message that you have not seen")).to_be_visible()
    pulses = page.evaluate("pulses")
    bob.enqueue(second := alice.send(bob, "And which host?"))
    expect(faint.get_by_role("img", name="1 message not yet read by its chat")).to_be_visible()
    expect(faint.locator(".arrow-count")).to_have_text("2")
    assert page.evaluate("pulses") > pulses

    faint.click()
    expect(page.locator("[data-message]")).to_contain_text(["Which port", "And which host"])
    accessible(page)
    bob.read(second)
    button(page, "Keep this arrow").click()
    expect(arrow(page, alice, bob)).to_have_attribute("data-state", "connected")
    expect(faint).to_be_hidden()
    expect(arrow(page, alice, bob).get_by_role("img", name="message")).to_be_hidden()


def test_two_real_chats_that_thank_each_other_are_flagged_and_stopped(api, sandbox, board, page):
    alice, bob = sandbox.start_named("alice", "bob")
    partners, thanks = {alice.session_id: "bob", bob.session_id: "alice"}, []

    def polite(request):
        if "stop messaging" in request.prompt:
            return [text("Stopped.")]
        if request.tools and "<cross-session-message" in request.prompt and len(thanks) < 10:
            thanks.append(f"Thank you ({len(thanks)})")
            return [tool_use("SendMessage", {"to": partners[request.session_id], "message": thanks[-1]})]
        return None

    api.add(polite)
    open_board(page, board, alice, bob)
    alice.call("SendMessage", to="bob", message="It is merged.")
    page.locator("[data-faint-arrow]", has=page.get_by_role("img", name="Runaway talk")).click()
    flag = page.locator("[data-flag=runaway]")
    expect(flag).to_contain_text("have traded 11 messages with no other work, which took")
    accessible(page)
    button(flag, "Tell both to stop").click()
    expect(flag).to_be_hidden()
    for chat in (alice, bob):
        wait_for(lambda chat=chat: "Stopped." in chat.replies, "the note to be read")


def test_stalls_are_flagged_and_busy_work_is_not(sandbox, board, page):
    alice, bob, carol, dave, erin, frank = map(
        sandbox.fake, ("alice", "bob", "carol", "dave", "erin", "frank")
    )
    alice.clock = bob.clock = lambda: now() - 600_000
    bob.receive(alice.send(bob, "I need the schema."))
    alice.reply("Waiting for bob."), bob.reply("I will wait for alice to say which tables.")
    for turn in range(10):
        frank.receive(erin.send(frank, f"Case {turn} fails")), edit(frank, "fix.py")
        erin.receive(frank.send(erin, f"Fixed {turn}"))
    open_board(page, board, alice, bob, carol, dave, erin, frank)
    dave.enqueue(carol.send(dave, "Are you there?"))
    dave.kill()
    button(page, "Who needs you").click()
    expect(page.locator("[data-flag]")).to_contain_text(
        ["are each waiting for the other.", "dave has ended, and has not read 1 message from carol."]
    )
    expect(page.locator("[data-faint-arrow] .arrow-count", has_text="20")).to_be_visible()
    accessible(page)
    button(page.locator("[data-flag=unread]"), "Dismiss").click()
    expect(page.locator("[data-flag]")).to_have_count(1)


def test_a_collision_names_the_file_and_offers_to_connect(sandbox, board, page):
    tree = sandbox.home / "feature"
    for command in (
        ["init", "-q"],
        ["commit", "-q", "--allow-empty", "-m", "start"],
        ["worktree", "add", "-q", tree],
    ):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *who, *command], cwd=sandbox.project, env=sandbox.env, check=True)
    alice, bob, apart = sandbox.fake("alice"), sandbox.fake("bob"), sandbox.fake("apart", cwd=tree)
    open_board(page, board, alice, bob, apart)
    for chat in (apart, alice, bob):
        edit(chat, "src/orders.py"), edit(chat, f"{chat.name}.md")
    for chat in (alice, bob):
        expect(card(page, chat)).to_contain_text("Collision on orders.py")
        expect(card(page, chat)).to_contain_text("main")
    expect(card(page, apart)).to_contain_text("feature (worktree)")
    expect(card(page, apart)).not_to_contain_text("Collision")

    card(page, alice).click()
    page.get_by_role("tab", name="About").click()
    edited = page.locator("section", has=page.get_by_role("heading", name="Edited files")).last
    expect(edited.get_by_role("listitem")).to_have_count(2)
    expect(edited).to_contain_text("alice.md")
    accessible(page)
    button(page, "Connect them…").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_label("Reason")).to_have_value(
        "You both edit src/orders.py. Agree on who changes what."
    )
    for box in dialog.get_by_role("checkbox", name="Tell").all():
        box.uncheck()
    button(dialog, "Connect").click()
    expect(page.locator("[data-arrow]")).to_contain_text("You both edit")
    expect(card(page, alice)).not_to_contain_text("Collision")
