"""The whole product: real chats, the real command and a real browser."""

import json
import re

import psutil
from playwright.sync_api import expect

from rig.bridge import Bridge
from rig.chats import wait_for
from rig.page import arrow, button, card, open_board


def notes(chat):
    return [origin["body"] for origin in chat.received if origin["name"] == "talkboard"]


def open_dialog(page, source, target):
    card(page, source).locator("[data-handle]").click()
    card(page, target).click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("textbox", name="Note to").first).not_to_have_value("")
    return dialog


def connect(page, source, target):
    button(open_dialog(page, source, target), "Connect").click()


def test_two_chats_are_connected_talk_and_are_found_again_after_a_restart(sandbox, board, page, new_page):
    alice, bob = sandbox.start_named("alice", "bob")
    open_board(page, board, alice, bob)
    expect(page.locator("[data-card]")).to_have_count(2)
    card(page, alice).locator("[data-handle]").drag_to(card(page, bob), steps=5)
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Reason").fill("agree on the “users” <schema>")
    expect(dialog.get_by_role("textbox", name="Note to bob")).to_have_value(re.compile("<schema>"))
    shown = [draft.input_value() for draft in dialog.get_by_role("textbox", name="Note to").all()]
    button(dialog, "Connect").click()

    expect(arrow(page, alice, bob)).to_have_attribute("data-state", "delivered")
    for chat, text in zip((alice, bob), shown, strict=True):
        [note] = notes(chat)
        assert note.endswith(text)
        assert "talkboard" in note.partition("\n")[0]
    expect(page.locator("[data-card]")).to_have_count(2)  # the relay makes none

    arrow(page, alice, bob).click()
    alice.call("SendMessage", to="bob", message="Is it **full_name** now?")
    expect(page.locator("[data-message] strong")).to_have_text("full_name")
    bob.call("SendMessage", to=alice.address, message="Yes, since <b>today</b>.")
    said = ["Is it full_name now?", "Yes, since <b>today</b>."]
    expect(page.locator("[data-message]")).to_contain_text(said)

    board.restart()
    alice.call("SendMessage", to="bob", message="Thanks.")
    expect(page.locator("[data-message]")).to_contain_text([*said, "Thanks."])
    stranger = new_page()
    stranger.goto(board.url)
    expect(arrow(stranger, alice, bob)).to_have_attribute("data-state", "delivered")
    arrow(stranger, alice, bob).click()
    expect(stranger.locator("[data-message]")).to_contain_text([*said, "Thanks."])
    expect(stranger.locator('[data-note][data-state="delivered"]')).to_have_count(2)
    assert len(notes(alice)) == len(notes(bob)) == 1


def test_an_arrow_follows_a_rename_then_a_clear_and_an_exit_with_no_tab_open(sandbox, board, page, new_page):
    alice, bob = sandbox.start_named("alice", "bob")
    open_board(page, board, alice, bob)
    connect(page, alice, bob)
    expect(arrow(page, alice, bob)).to_have_attribute("data-state", "delivered")
    arrow(page, alice, bob).click()

    bob.say("/rename robert")
    expect(card(page, bob)).to_contain_text("robert")
    tell = page.get_by_role("button", name="Tell its partners")
    tell.click()
    wait_for(lambda: len(notes(alice)) == 2, "the news of the rename")
    assert "robert" in notes(alice)[1]
    expect(tell).to_have_count(0)
    alice.call("SendMessage", to="robert", message="Before the clear")
    expect(page.locator("[data-message]")).to_contain_text(["Before the clear"])
    page.context.close()

    first = bob.session_id
    bob.wait_until(lambda: bob.entry["status"] == "idle", "bob to be idle")
    bob.say("/clear")
    wait_for(lambda: bob.session_id != first, "a new session")
    bob.call("SendMessage", to="alice", message="After the clear")
    wait_for(lambda: bob.replies and len(alice.received) == 3, "the message")
    bob.say("/exit")
    wait_for(lambda: not bob.entry, "bob to exit")

    page = new_page()
    page.goto(board.fresh_url())
    expect(arrow(page, alice, bob)).to_have_attribute("data-state", "ended")
    expect(page.locator("[data-card]")).to_have_count(2)
    arrow(page, alice, bob).click()
    expect(page.locator("[data-message]")).to_contain_text(["Before the clear", "After the clear"])


def test_a_sleeping_agent_is_woken_for_its_note_and_a_held_note_shows(sandbox, board, page):
    agent = sandbox.background("SAY finished", "--name", "worker")
    holder = sandbox.start("--name", "holder", "--settings", json.dumps({"crossSessionInbound": "hold"}))
    wait_for(lambda: agent.state["state"] == "done", "the agent's task")
    agent.stop()
    open_board(page, board, agent, holder)
    connect(page, agent, holder)

    expect(arrow(page, agent, holder)).to_have_attribute("data-state", "held")
    arrow(page, agent, holder).click()
    expect(page.locator('[data-note][data-state="delivered"]')).to_contain_text("Note to worker")
    expect(page.locator('[data-note][data-state="held"]')).to_contain_text("Note to holder")
    assert (len(notes(agent)), notes(holder)) == (1, [])
    typed = [record for record in agent.records if record["type"] == "user" and not record.get("isMeta")]
    assert [record["message"]["content"] for record in typed] == ["SAY finished"]

    holder.close()
    expect(page.locator('[data-note][data-state="failed"]')).to_contain_text("Note to holder")


def test_a_bridge_killed_mid_send_neither_loses_nor_repeats_a_note(sandbox, page):
    # The relay's results go to a file and not to the bridge, which so never learns that the notes left.
    results, claude = sandbox.home / "results", sandbox.bin / "claude-that-keeps-its-results"
    claude.write_text(f"#!/bin/sh\nclaude \"$@\" | sed -u -e '/tool_use_result/,${{w {results}' -e 'd;}}'\n")
    claude.chmod(0o755)
    alice, bob = sandbox.start_named("alice", "bob")
    with Bridge(sandbox.env | {"TALKBOARD_CLAUDE": str(claude)}, sandbox.project) as board:
        open_board(page, board, alice, bob)
        dialog = open_dialog(page, alice, bob)
        psutil.Process(bob.pid).suspend()
        button(dialog, "Connect").click()
        wait_for(lambda: results.exists() and results.read_text().count("tool_use_result") == 2, "the sends")
        expect(arrow(page, alice, bob)).to_have_attribute("data-state", "sending")
        board.kill()
        psutil.Process(bob.pid).resume()
        wait_for(lambda: notes(alice) and notes(bob), "the notes")

        del board.env["TALKBOARD_CLAUDE"]
        board.start()
        expect(arrow(page, alice, bob)).to_have_attribute("data-state", "delivered")
        connect(page, bob, alice)  # anything sent again would arrive before these
        expect(arrow(page, bob, alice)).to_have_attribute("data-state", "delivered")
    assert len(notes(alice)) == len(notes(bob)) == 2
