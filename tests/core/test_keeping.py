"""What is kept about agents stays bounded, and what is forgotten is not done a second time."""

import json

from rig.world import PROJECT
from talkboard_core.kernel import Away
from talkboard_wire.agents import StartAgent, WriteHandoff
from talkboard_wire.plans import Submit

DAY = 24 * 3600


def finish(world, verb, *outcome, **result):
    plan, step = world.steps(verb)[-1]
    world.finish(plan, step.id, *outcome, **result)
    world.settle()
    return plan


def start_workflow(view):
    view.browser.begin("start_workflow", board=view.id, task="Go", folder=PROJECT, agents=None, model="")


def test_an_old_action_is_not_repeated_in_a_tab_that_stays_open_for_weeks(world, view):
    start_workflow(view)
    finish(world, StartAgent, session=(agent := world.chat("agent")).session_id)
    view.do("remove_card", card=view.card(agent)["id"], tell=False)
    start_workflow(view)
    view.browser.do("dismiss_activity", activity=finish(world, StartAgent, "failed", "No."))
    world.wait(15 * DAY)
    start_workflow(view)
    latest = finish(world, StartAgent, session=world.chat("later").session_id)
    assert (view.titles, view.see("activities")["board"]) == (["later"], [])
    kept = json.loads(world.document("agents").data)
    assert (list(kept["settled"]), kept["dismissed"]) == ([latest], {})


def test_a_handoff_is_kept_while_its_card_is_and_for_a_month(world, view):
    chats, shelves = [world.chat("stays"), world.chat("goes")], []
    for chat in chats:
        chat.meta("permission-mode", permissionMode="default")
        chat.prompt("Hello")
        view.do("hand_off", card=view.card(chat)["id"], focus="", review=True, move_arrows=False)
        plan = finish(world, WriteHandoff, text="The state of things")
        view.browser.do("dismiss_activity", activity=plan)
        shelves.append(f"shelf/handoff-{plan}")
    chats[1].close()
    world.wait(29 * DAY)
    assert [bool(world.document(name).data) for name in shelves] == [True, True]
    world.wait(2 * DAY)
    assert [bool(world.document(name).data) for name in shelves] == [True, False]
    assert len(json.loads(world.document("agents").data)["handoffs"]) == 1


def test_a_team_whose_launch_may_have_begun_is_not_forgotten(world, view):
    world.fail_once(Submit, Away())
    team = {"name": "crew", "goal": "Go", "folder": PROJECT, "members": [{"role": "a", "prompt": "b"}]}
    view.browser.begin("start_team", board=view.id, team=team)
    world.wait(15)
    assert [(team["name"], team["launch"]) for team in view.see("teams")] == [("crew", "failed")]
