"""Teams, workflows, searches and exports at their limits, and far past them."""

import pytest

from rig.world import PROJECT, Board
from talkboard_core.kernel import Refused
from talkboard_wire.agents import StartAgent
from talkboard_wire.files import ListTranscripts

FAR = 10_000_000


def team(agents=1, goal="g", **fields):
    members = [{"role": "r", "prompt": ""}] * agents
    return {"team": {"name": "Shop", "goal": goal, "folder": PROJECT, "members": members} | fields}


def workflow(agents=1, task="t"):
    return {"task": task, "folder": PROJECT, "agents": agents, "model": ""}


def agent(prompt="p", name=""):
    choices = {"model": "", "effort": None, "mode": None, "ultracode": False, "place": "background"}
    return {"agent": {"prompt": prompt, "name": name, "folder": PROJECT, **choices}, "images": []}


@pytest.mark.parametrize(
    ("intent", "asking", "most", "far", "cause"),
    [
        ("start_team", team, 16, 100_000, "1 to 16 agents"),
        ("start_team", lambda size: team(16, "é" * (size - 16)), 250_000, FAR, "most is 250,000"),
        ("start_team", lambda size: team(briefing="é" * (size - 2)), 250_000, FAR, "most is 250,000"),
        ("start_workflow", workflow, 1000, 10**18, "1 to 1,000 agents"),
        ("start_agent", lambda size: agent("é" * size), 500_000, FAR, "most is 500,000"),
        ("start_agent", lambda size: agent(name="é" * size), 200, FAR, "200 characters"),
    ],
    ids=["members", "goal", "briefing", "workflow", "prompt", "name"],
)
def test_a_launch_starts_at_its_limit_and_nothing_starts_past_it(
    capped, world, view, intent, asking, most, far, cause
):
    @capped
    def _():
        for size in (most + 1, far):
            with pytest.raises(Refused, match=cause):
                view.do(intent, **asking(size))
        assert not world.steps(StartAgent) and not world.document("teams").data
        view.browser.begin(intent, board=view.id, **asking(most))
        assert world.steps(StartAgent)


def test_a_template_has_the_limits_of_a_team(capped, world, view):
    @capped
    def _():
        for past, cause in [(team(17), "1 to 16 agents"), (team(goal="é" * FAR), "most is 250,000")]:
            with pytest.raises(Refused, match=cause):
                view.browser.do("save_team_template", **past)
        view.browser.do("save_team_template", **team(16, "é" * (250_000 - 16)))
        assert len(view.browser.see("team_templates")) == 1 and world.document("teams").data


def test_a_search_takes_the_longest_words_the_newest_hits_and_the_start_of_a_message(capped, world, view):
    @capped
    def _():
        chat, words = world.chat("alice"), [f"longer{number:02}" for number in range(12)]
        for number in range(2000):
            chat.prompt(f"needle {number}")
        chat.prompt(" ".join(words))
        chat.prompt(" within".rjust(200_000, "x") + "beyond" + "x" * FAR)

        def hits(query):
            found = view.see("search_messages", query=query, limit=FAR)["hits"]
            return ["".join(piece["text"] for piece in hit["excerpt"]) for hit in found]

        assert hits("needle") == [f"needle {number}" for number in range(1999, 1499, -1)]
        assert hits(" ".join([*words, *map(str, range(300_000))])) == [" ".join(words)]
        assert not hits(" ".join([*words[1:], "absent"])) and not hits("é" * 1_000_000)
        assert hits("within") and not hits("beyond")
        view.see("ended_chats", query="any")
        assert {call.limit for call in world.calls if isinstance(call, ListTranscripts)} >= {2000}


def test_an_export_is_whole_up_to_its_limit_and_refused_past_it(capped, world):
    view, alice, bob = Board(world.browser()), world.chat("alice"), world.chat("bob")
    view.connect(alice, bob)
    view.browser.close()

    def talk(messages):
        for number in range(messages):
            bob.receive(alice.send(bob, f"{number} " + "some words " * 9000))

    talk(495)

    @capped
    def _():
        view = Board(world.browser())
        draft = view.do("draft_snapshot", own_messages=False)
        made = view.browser.do("finish_export", draft=draft["id"], secrets=[])
        assert made["tally"]["messages"] == 495 and len(made["text"]) > 49_000_000

    talk(15)

    @capped
    def _():
        view = Board(world.browser())
        with pytest.raises(Refused, match="more than 50 MB"):
            view.do("draft_snapshot", own_messages=False)
        with pytest.raises(Refused, match="more than 50 MB"):
            view.do("draft_markdown", **view.ends(alice, bob))
