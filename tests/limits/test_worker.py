"""Python in the browser has a far smaller stack than on CPython, and passing it would end the worker."""

from playwright.sync_api import expect

from rig.page import card, open_board


def test_deep_nesting_does_not_stop_the_worker(sandbox, board, page):
    chat = sandbox.fake("alice")
    open_board(page, board, chat)
    card(page, chat).click()
    for depth in (490, 10_000, 200_000):
        for deep in (b"[" * depth + b"]" * depth, b'{"a":' * depth + b"1" + b"}" * depth):
            call = b'{"type":"tool_use","id":"t","name":"Bash","input":{"command":%s}}' % deep
            chat.write(b'{"type":"assistant","uuid":"u","message":{"content":[%s]}}\n' % call)
            chat.write(b'{"type":"user","unknown":%s}\n' % deep)
        chat.prompt("Go on.")
        chat.reply(f"Past {depth} levels.")
        expect(card(page, chat)).to_contain_text(f"Past {depth} levels.")

    [file] = board.data.glob("documents/boards/*.json")
    good = file.read_bytes()
    for depth in (490, 200_000):
        name = b'"name":"Deep %d"' % depth
        file.write_bytes(good[:-1] + b',%s,"mine":%s}' % (name, b"[" * depth + b"]" * depth))
        sandbox.fake(f"deep {depth}")
        either = page.get_by_text("cannot be read").or_(page.get_by_text(f"deep {depth}", exact=True))
        expect(either.first).to_be_visible()
    file.write_bytes(good)
    expect(card(page, chat)).to_be_visible()
