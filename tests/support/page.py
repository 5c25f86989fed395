"""The web page in a real browser.

With HELIOSTAT_TEST_SCREENSHOTS set to a folder, each view that a test examines is saved there, in
both themes and at both widths.
"""

import contextlib
import itertools
import os
from pathlib import Path

from playwright.sync_api import expect

from support.cli import CHECKOUT, PATIENCE

AXE = CHECKOUT / "web/node_modules/axe-core/axe.min.js"
SCREENSHOTS = os.environ.get("HELIOSTAT_TEST_SCREENSHOTS")
WIDTHS = {"narrow": 390, "wide": 1280}
ALL_LOOKS = list(itertools.product(("dark", "light"), WIDTHS))
SCRIPT = "<script>document.title='attacked'</script><img src=x onerror=alert(1)>"

expect.set_options(timeout=PATIENCE * 1000)


class Tab:
    """One tab, which has Playwright's methods too. Names are matched as whole words."""

    def __init__(self, page, origin):
        self.page = page
        self.origin = origin

    def __getattr__(self, name):
        return getattr(self.page, name)

    def open(self, address):
        self.goto(f"{self.origin}/#/{address}")
        self.await_render()

    def await_render(self):
        """A new address is shown a moment later, and until then a locator finds the old view."""
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def role(self, role, name=None):
        return self.get_by_role(role, name=name, exact=True)

    def press(self, button):
        self.role("button", button).click()

    def follow(self, link):
        self.role("link", link).click()
        self.await_render()

    def confirm(self, button):
        """Presses a button, and then the one of the same name in the dialog that it opens."""
        self.press(button)
        self.role("dialog").get_by_role("button", name=button).click()

    def sign_in(self, token):
        self.get_by_label("Token").fill(token)
        self.press("Sign in")

    def row(self, text, table=None):
        return self.role("table", table).locator("tbody tr", has_text=text)

    def names(self, table):
        """Locates the links that name the rows of a table."""
        return self.role("table", table).locator("td.main > a:first-child")

    @property
    def verdict(self):
        return self.role("region", "Verdict")

    def save(self, button):
        """Presses a button that downloads a file, and gives its name and its bytes."""
        with self.expect_download() as started:
            self.press(button)
        return started.value.suggested_filename, Path(started.value.path()).read_bytes()

    def examine(self, view):
        """Fails if axe finds something serious, or if the view is wider than the window."""
        if self.evaluate("typeof axe") == "undefined":
            self.evaluate(AXE.read_text())
        for theme, width in ALL_LOOKS if SCREENSHOTS else (ALL_LOOKS[0], ALL_LOOKS[-1]):
            self.emulate_media(color_scheme=theme)
            self.set_viewport_size({"width": WIDTHS[width], "height": 800})
            expect(self.locator("html")).to_have_css("color-scheme", theme)
            found = self.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
            if SCREENSHOTS:
                self.screenshot(path=f"{SCREENSHOTS}/{view}-{theme}-{width}.png", full_page=True)
            serious = [
                (rule["id"], rule["nodes"][0]["html"], rule["nodes"][0]["failureSummary"])
                for rule in found
                if rule["impact"] in ("serious", "critical")
            ]
            assert not serious, f"{view}, {theme} and {width}: {serious}"
            assert self.evaluate("document.documentElement.scrollWidth") == WIDTHS[width], view


@contextlib.contextmanager
def tab_at(browser, url):
    """Opens the address as a new user would.

    The test fails if a script throws or breaks the content security policy, or if the page asks
    another origin for anything.
    """
    origin = url.partition("#")[0].rstrip("/")
    faults = []

    def note_if(is_fault, what):
        faults.extend([what] if is_fault else [])

    with browser.new_context(viewport={"width": WIDTHS["wide"], "height": 800}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("console", lambda line: note_if("Content Security" in line.text, line.text))
        page.on("request", lambda sent: note_if(not sent.url.startswith(f"{origin}/"), sent.url))
        page.goto(url)
        page.locator("h1").wait_for()  # Until then, the page may still change its own address.
        yield Tab(page, origin)
        assert "attacked" not in page.title()
    assert not faults


@contextlib.contextmanager
def running_ui(cli, *words):
    """Gives the address that `heliostat ui` prints."""
    server = cli.start("ui", "--no-browser", *words)
    try:
        url = server.stdout.readline().strip()
        assert url, server.stderr.read()
        yield url
        assert server.poll() is None, server.stderr.read()
    finally:
        server.terminate()
        server.communicate()
