"""Reading a conversation in a `World`, as the view does."""

import json


def glance(browser, topic, **args):
    """A topic's value, no longer watched afterwards."""
    value = browser.see(topic, **args)
    key = json.dumps([topic, args], sort_keys=True)
    browser.tell({"op": "unwatch", "key": key})
    browser.world.settle()
    del browser.values[key]
    return value


def read_all(browser, session, topic="chat_log", **args):
    """Every entry, found by scrolling back from the newest."""
    log = glance(browser, topic, session=session, **args)
    entries = log["entries"]
    while log["earlier"]:
        assert not log["loading"]
        log = glance(browser, topic, session=session, around=entries[0]["id"], **args)
        known = {entry["id"] for entry in entries}
        earlier = [entry for entry in log["entries"] if entry["id"] not in known]
        assert earlier or not log["earlier"]
        entries = earlier + entries
    return entries
