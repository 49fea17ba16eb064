import pytest


@pytest.fixture
def pair(sandbox):
    """Two stand-in chats that have talked. The first is at work."""
    alice, bob = sandbox.fake("alice"), sandbox.fake("bob")
    alice.prompt("Design the schema")
    bob.receive(alice.send(bob, "Is the orders table ready?"))
    alice.receive(bob.send(alice, "Yes, with an index."))
    alice.reply("The schema is drafted.")
    alice.status("busy")
    return alice, bob
