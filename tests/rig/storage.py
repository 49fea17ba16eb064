"""The browser's side of talkboard: its worker, its service worker and its cache."""

from playwright.sync_api import expect

from rig.chats import wait_for
from rig.page import card

AWAY = "talkboard is not running."
READ = """([method, key]) => new Promise((resolve, reject) => {
  const opening = indexedDB.open("talkboard-cache");
  opening.onupgradeneeded = () => opening.transaction.abort();
  opening.onerror = () => resolve([]);
  opening.onsuccess = ({ target: { result: database } }) => {
    const store = database.transaction("data").objectStore("data");
    const request = store[method](IDBKeyRange.bound(key, key + "~"));
    request.onsuccess = () => resolve(request.result.map(r => r.buffer ? new TextDecoder().decode(r) : r));
    request.onerror = reject;
    database.close();
  };
})"""
STORED_BUILD = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  if (registration?.active?.state !== "activated") return null;
  const stored = await Promise.all((await caches.keys()).map(async name => (await caches.open(name)).keys()));
  return stored.flat().flatMap(({ url }) => url.match(/core-(\\w+)\\.bin/)?.[1] ?? []).join();
}"""


def build_of(page) -> str:
    return page.locator('meta[name="talkboard-build"]').get_attribute("content")


def cached(page, prefix: str = "") -> list[str]:
    """The keys in the core's cache."""
    return page.evaluate(READ, ["getAllKeys", prefix])


def stored_edits(page) -> str:
    """The unsaved work in the cache, as loose text."""
    return "".join(page.evaluate(READ, ["getAll", "keep/"]))


def rename(page, chat, title: str) -> None:
    """An edit that needs no bridge."""
    card(page, chat).press("F2")
    page.get_by_label("Name on this board").fill(title)
    page.keyboard.press("Enter")
    expect(card(page, chat)).to_contain_text(title)


def wait_until_installed(page) -> None:
    """Wait until the service worker holds this page's build, and no other."""
    build = build_of(page)

    def wait(seconds):
        wait_for(lambda: page.evaluate(STORED_BUILD) == build, "the service worker to hold the app", seconds)

    try:
        wait(20)
    except TimeoutError:
        # A new service worker waits for the old one to stop, which one with a debugger attached may never do.
        if page.evaluate("async () => !!(await navigator.serviceWorker.getRegistration())?.waiting"):
            devtools = page.context.new_cdp_session(page)
            devtools.send("ServiceWorker.enable")
            devtools.send("ServiceWorker.stopAllWorkers")
        wait(60)


def wait_until_away(page) -> None:
    expect(page.get_by_text(AWAY, exact=True)).to_be_visible()


def shared_workers(page) -> list[str]:
    """The target ids of the shared workers in the page's context."""
    session = page.context.new_cdp_session(page)
    context = session.send("Target.getTargetInfo")["targetInfo"]["browserContextId"]
    targets = session.send("Target.getTargets")["targetInfos"]
    session.detach()
    return [
        t["targetId"] for t in targets if t["type"] == "shared_worker" and t["browserContextId"] == context
    ]


def kill_worker(page) -> None:
    """End the shared worker at once, as a crash or a restart of the browser does."""
    session = page.context.new_cdp_session(page)
    doomed = set(shared_workers(page))
    for target in doomed:
        session.send("Target.closeTarget", {"targetId": target})
    session.detach()
    wait_for(lambda: not doomed & set(shared_workers(page)), "the worker to end")


def reopen(page, url: str | None = None) -> None:
    """Open the app afresh, with nothing left of it but what is in storage."""
    url = url or page.url
    page.goto("about:blank")
    kill_worker(page)
    page.goto(url)
