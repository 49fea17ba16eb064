"""The system's own Firefox, driven by Marionette, as Playwright cannot start Debian's."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager, suppress

from marionette_driver import errors
from marionette_driver.marionette import Marionette
from mozprofile import Profile

from rig.browser import VIEWPORT
from rig.chats import wait_for

FIREFOX = os.environ.get("TALKBOARD_FIREFOX") or shutil.which("firefox-esr")
PREFERENCES = {
    "marionette.port": 0,
    # Marionette turns off updates and telemetry. With no DNS, nothing else reaches out either.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    # Marionette relaxes these two, and users have them on.
    "security.fileuri.strict_origin_policy": True,
    "dom.disable_open_during_load": True,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "devtools.console.stdout.content": True,
}
# A page's uncaught error, or the core's. Firefox logs its own errors too.
FAULT = re.compile(r"^JavaScript error: (?:http|file|blob):.*|^.*Traceback \(most recent call last\).*", re.M)
PLACE = """async (element) => {
  await new Promise((resolve) => setTimeout(resolve, 50));
  await new Promise(requestAnimationFrame);
  return element.getBoundingClientRect().toJSON();
}"""
NOT_YET = (
    errors.NoSuchElementException,
    errors.StaleElementException,
    errors.ElementClickInterceptedException,
    errors.ElementNotInteractableException,
)


class Tab:
    """A user's hands and eyes. A selector is CSS, or XPath if it starts with a slash. Each step waits."""

    def __init__(self, driver):
        self.driver = driver

    def until(self, selector, test, what):
        """Try `test` on the elements that match until it gives something, and return that."""
        method = "xpath" if selector.startswith("/") else "css selector"

        def probe():
            with suppress(*NOT_YET):
                return test(self.driver.find_elements(method, selector))

        try:
            return wait_for(probe, f"{selector} {what}")
        except TimeoutError as error:
            shown = self.evaluate("() => document.body.innerText")
            raise TimeoutError(f"{error}; the page shows:\n{shown}") from None

    def find(self, selector):
        return self.until(selector, lambda found: found, "to appear")[0]

    def gone(self, selector):
        self.until(selector, lambda found: not found, "to go")

    def sees(self, selector, *texts):
        """Wait until the visible text of the matches has all of these, in this order."""

        def has_them(found):
            rest = "\n".join(element.text for element in found)
            for text in texts:
                _, there, rest = rest.partition(text)
                if not there:
                    return False
            return True

        self.until(selector, has_them, f"to show {texts}")

    def still(self, selector):
        """The element, once it has stopped moving."""

        def at_rest(found):
            return found and self.evaluate(PLACE, found[0]) == self.evaluate(PLACE, found[0]) and found[0]

        return self.until(selector, at_rest, "to come to rest")

    def click(self, selector):
        def clicked(found):
            if ready := found and found[0].is_enabled():
                found[0].click()
            return ready

        self.still(selector)
        self.until(selector, clicked, "to take a click")

    def type(self, selector, *keys):
        self.find(selector).send_keys(*keys)

    def press(self, key):
        self.driver.actions.sequence("key", "keyboard").send_keys(key).perform()

    def drag(self, source, target):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=self.still(source)).pointer_down()
        mouse.pointer_move(0, 0, duration=200, origin=self.find(target)).pointer_up().perform()

    def evaluate(self, function, *arguments):
        """Call a function in the page and await it, as Playwright does."""
        return self.driver.execute_script(f"return ({function})(...arguments)", arguments, sandbox=None)


@contextmanager
def firefox(home):
    """One run of Firefox, which fails on a page's error. Its profile and `downloads` stay in `home`."""
    profile, downloads = home / "profile", home / "downloads"
    downloads.mkdir(parents=True, exist_ok=True)
    Profile(
        str(profile),
        preferences=PREFERENCES | {"browser.download.dir": str(downloads)},
        restore=False,
    )
    port = profile / "MarionetteActivePort"
    port.unlink(missing_ok=True)
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    env = {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8", "MOZ_CRASHREPORTER_DISABLE": "1"}
    with (
        (home / "log").open("a") as log,
        subprocess.Popen(command, env=env, stdout=log, stderr=log) as process,
    ):
        try:
            driver = Marionette(
                port=wait_for(lambda: port.exists() and port.read_text(), "Firefox to start", 120)
            )
            driver.start_session()
            driver.set_window_rect(**VIEWPORT)
            yield Tab(driver)
            driver._request_in_app_shutdown()  # `quit` is only for a Firefox that Marionette started
            driver.delete_session(send_request=False)
            process.wait(90)
        finally:
            process.kill()
    assert FAULT.findall((home / "log").read_text(errors="replace")) == []
