"""The user's own messages, when the bridge fails under them."""

from talkboard_wire.relay import Relay


def test_a_message_that_may_have_left_is_not_handed_back_to_be_sent_twice(world, view):
    chat = world.chat("alice")
    card = view.card(chat)["id"]
    request = view.browser.begin("send_message", board=view.id, cards=[card], text="Go on", images={})
    answer = view.browser._post

    def dying(route, body):
        reply = answer(route, body)
        if route == "/api/submit":
            world.up = False
            return 0, b""
        return reply

    view.browser._post = dying
    world.settle()
    assert view.browser.answers[request]["op"] == "done"
    world.start()
    assert len(world.steps(Relay)) == 1
