"""The core's rules for teams, with the bridge played by the test."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rig.world import PROJECT, Board
from talkboard_core.boards.shapes import CARD_HEIGHT, CARD_WIDTH
from talkboard_core.kernel import Refused
from talkboard_core.teams.briefs import choose_names
from talkboard_core.teams.layout import team_places
from talkboard_core.teams.shapes import MemberSpec, TeamSpec
from talkboard_core.teams.topics import team_sessions
from talkboard_wire.agents import DeleteAgent, StartAgent


def team_of(*members, **fields):
    members = [{"prompt": "", **member} for member in members]
    return {"name": "Shop", "goal": "Ship it", "folder": PROJECT, "members": members} | fields


def run_agents(world):
    """Start every agent that was asked for, and give them by name."""
    chats = {}
    for plan, step in world.steps(StartAgent):
        chat = chats[step.verb.name] = world.chat(step.verb.name, kind="bg")
        chat.job()
        world.finish(plan, step.id, session=chat.session_id)
    return chats


@given(
    st.lists(
        st.text("aAßİé日 -_/:[]\n", max_size=50) | st.sampled_from(["API", "api", "uds:/x", "team master"]),
        max_size=16,
    )
)
@settings(max_examples=40)
def test_every_seat_gets_a_name_of_its_own(roles):
    names = choose_names(TeamSpec("", "goal", PROJECT, [MemberSpec(role, "") for role in roles]), {"api"})
    assert len({name.casefold() for name in [*names.values(), "api"]}) == len(roles) + 2
    assert all(name.replace("-", "").isalnum() and name[0] != "-" for name in names.values())


@pytest.mark.parametrize("members", [1, 4, 5, 16])
def test_no_card_covers_another(members):
    places = [(0, 0), (500, 300), *team_places([(0, 0), (500, 300)], members)]
    assert len(places) == members + 3
    for (x, y), (other_x, other_y) in combinations(places, 2):
        assert abs(x - other_x) > CARD_WIDTH or abs(y - other_y) > CARD_HEIGHT


@pytest.mark.parametrize(
    ("team", "why"),
    [
        (team_of(), "1 to 16"),
        (team_of(*[{"role": "a"}] * 17), "1 to 16"),
        (team_of({"role": " "}), "needs a role"),
        (team_of({"role": "a"}, goal=""), "what the team is to do"),
        (team_of({"role": "a", "after": [1]}, {"role": "b", "after": [0]}), "wait for each other"),
        (team_of({"role": "a"}, worktrees=True), "git repository"),
    ],
)
def test_a_team_that_cannot_start_is_refused(world, view, team, why):
    with pytest.raises(Refused, match=why):
        view.do("start_team", team=team)
    assert world.submitted == {}


def test_a_launch_that_ends_with_no_tab_open_is_laid_out_later(world, view):
    world.chat("api")
    members = ({"role": "API", "model": "haiku"}, {"role": "Docs", "after": [0], "effort": "low"})
    team = view.do("start_team", team=team_of(*members, briefing="Work in waves."))
    *agents, master = (step for _, step in world.steps(StartAgent))
    assert [(step.verb.model, step.verb.effort, step.after) for step in agents] == [
        ("haiku", None, []),
        (None, "low", []),
    ]
    assert master.after == [step.id for step in agents] and master.verb.prompt[-1].endswith("Work in waves.")
    view.browser.close()
    chats = run_agents(world)
    boss, api, docs = chats["shop-master"], chats["api-2"], chats["docs"]
    api.receive(boss.send(api, "Go"))
    world.wait(60)

    later = Board(world.browser())
    assert [message["before_arrow"] for message in later.entries(boss, api)] == [False]
    assert [later.arrow(*pair)["state"] for pair in ((boss, api), (boss, docs), (api, docs))] == [
        "connected"
    ] * 3
    assert later.card(boss)["x"] < later.card(api)["x"] == later.card(docs)["x"]
    assert team_sessions(later.browser.core, later.id) == {
        team: [chat.session_id for chat in (boss, api, docs)]
    }
    assert len(world.submitted) == 1


def test_an_assignment_follows_the_last_message(world, view):
    view.do("start_team", team=team_of({"role": "api"}))
    api, boss = run_agents(world).values()

    def standing():
        seat = view.see("teams")[0]["seats"][1]
        return seat["assignment"], seat["result"]

    assert standing() == ("waiting", None)
    api.receive(boss.send(api, "Go"))
    assert standing() == ("working", None)
    boss.receive(api.send(boss, "Done"))
    assert standing() == ("reported", "Done")
    api.receive(boss.send(api, "More"))
    assert standing() == ("working", "Done")


def test_only_what_failed_is_retried_and_only_once(world, view):
    team = view.do("start_team", team=team_of({"role": "a"}, {"role": "b"}))
    world.finish(team, "agent-1", session=world.chat("a").session_id)
    world.finish(team, "agent-2", "failed", "No memory.")
    world.finish(team, "master", "cut")
    assert [seat["start"] for seat in view.see("teams")[0]["seats"]] == ["failed", "started", "failed"]
    view.browser.do("retry_team", team=team, seat=None)
    with pytest.raises(Refused, match="still going on"):
        view.browser.do("retry_team", team=team, seat=None)
    assert [step.verb.name for plan, step in world.steps(StartAgent) if plan != team] == ["b", "shop-master"]


def test_an_agent_that_cannot_be_deleted_keeps_its_card(world, view):
    team = view.do("start_team", team=team_of({"role": "a"}))
    run_agents(world)
    view.see()
    view.browser.do("delete_team", team=team)
    (plan, master), (_, member) = world.steps(DeleteAgent)
    world.finish(plan, master.id)
    world.finish(plan, member.id, "failed", "The worktree has uncommitted changes.")
    assert view.titles == ["a"]
    assert "uncommitted" in view.see("activities")["board"][0]["text"]
