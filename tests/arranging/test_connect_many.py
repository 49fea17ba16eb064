"""Connecting several cards to one is a single edit."""

import pytest

from rig.world import Board, World
from talkboard_core.kernel import Refused
from talkboard_wire.relay import Relay


def test_only_missing_arrows_are_drawn_and_only_reachable_chats_told():
    world = World()
    view = Board(world.browser())
    hub, joined, fresh, ended = (world.chat(name) for name in ("hub", "joined", "fresh", "ended"))
    view.connect(joined, hub, "earlier")
    ended.close()
    hub_card, *sources = (view.card(chat)["id"] for chat in (hub, joined, fresh, fresh, ended, hub))
    request = {
        "sources": sources,
        "target": hub_card,
        "reason": "report",
        "tell_sources": True,
        "tell_target": False,
    }

    view.do("connect_many", **request)
    assert [view.arrow(chat, hub)["reason"] for chat in (joined, fresh, ended)] == [
        "earlier",
        "report",
        "report",
    ]
    assert [step.verb.session for _, step in world.steps(Relay)] == [fresh.session_id]
    assert view.see()["undo"] == "connecting (notes stay sent)"
    with pytest.raises(Refused, match="already has an arrow to hub"):
        view.do("connect_many", **request)

    view.do("undo")
    assert len(view.see()["arrows"]) == 1
    view.do("redo")
    assert (len(view.see()["arrows"]), len(world.steps(Relay))) == (3, 1)
