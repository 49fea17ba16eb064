"""Which replies get a TL;DR, and what it keeps."""

import pytest

from talkboard_core.kernel import Refused
from talkboard_core.summaries.topics import closing_question
from talkboard_wire.summaries import Summarise

LONG = "word " * 60


@pytest.mark.parametrize(
    ("reply", "question"),
    [
        ("Done. Shall I push v1.2?", "Shall I push v1.2?"),
        ("Why? Because.\n\nAll done.", None),
        ("Done.\n\n**Push it?** Or wait? Tell me.", "**Push it?** Or wait? Tell me."),
        ("Done. Which one?\n\n1. SQLite\n2. Postgres", "Which one?\n\n1. SQLite\n2. Postgres"),
        ("Two things:\n- Push?\n- Tag?", "Two things:\n- Push?\n- Tag?"),
        ("完成了。要推送吗？", "要推送吗？"),
        ("See https://a.example/?q=1 for more.", None),
        ("", None),
    ],
)
def test_the_question_that_a_reply_ends_on(reply, question):
    assert closing_question(reply) == question


def test_only_the_latest_finished_long_replies_of_a_watched_chat(world):
    asked = []
    world.answers[Summarise] = lambda call: asked.append(call.text[:2]) or "Short."
    chat, browser = world.chat("alice", status="busy"), world.browser()
    for text in f"r1 {LONG}", f"r2 {LONG}", "r3", f"r4 {LONG}. Push it?":
        chat.prompt("go")
        chat.reply(text)
    chat.prompt("go")
    chat.assistant({"type": "text", "text": f"r5 {LONG}"}, None)
    browser.see("chat_log", session=chat.session_id)
    assert asked == []
    made = browser.see("summaries", session=chat.session_id)
    assert asked == ["r4", "r2"]
    assert [summary["text"] for summary in made.values()] == ["Short.\n\nPush it?", "Short."]


def test_a_failure_is_shown_and_tried_again_only_when_asked(world):
    def refuse(call):
        raise Refused("Not logged in.")

    world.answers[Summarise] = refuse
    chat, browser = world.chat("alice"), world.browser()
    chat.reply(LONG)
    [summary] = browser.see("summaries", session=chat.session_id).values()
    assert summary == {"text": None, "problem": "Not logged in."}
    world.answers[Summarise] = lambda call: "Short."
    world.wait(60)
    assert list(browser.see("summaries", session=chat.session_id).values()) == [summary]
    browser.do("retry_summaries")
    assert [each["text"] for each in browser.see("summaries", session=chat.session_id).values()] == ["Short."]
