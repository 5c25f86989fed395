"""The web page in Chromium, over 10,000 jobs that exist, 100,000 past ones and a 200 MB log."""

import contextlib
import gzip
import json
import os
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

from browser import chromium
from history import fill_history
from measure import HELIOSTAT, begin_offline, peak_megabytes, run
from turns import Turns

LIVE_JOBS = 10_000
LOG_LINES = 2_000_000  # Each has 100 bytes.
PRINT_LOG = f"for n in range({LOG_LINES}): print(f'step {{n}} '.ljust(99, '.'))"
LAST_LINE = f"step {LOG_LINES - 1} "


def create_live_jobs() -> None:
    """They are suspended, so that they need no pods."""
    job = json.loads(run([HELIOSTAT, "run", "-d", "-o", "json", "--workers=1", "--", "true"]))
    spec = {**job["spec"], "suspend": True}
    run([HELIOSTAT, "wait", job["metadata"]["name"]])
    for first in range(0, LIVE_JOBS, 1000):
        items = [
            {**job, "metadata": {"name": f"live-{number}"}, "spec": spec, "status": {}}
            for number in range(first, first + 1000)
        ]
        batch = {"apiVersion": "v1", "kind": "List", "items": items}
        run([HELIOSTAT, "apply", "-f", "-"], given=json.dumps(batch))


@contextlib.contextmanager
def started_ui() -> Iterator[tuple[str, int]]:
    """Gives the address and the process id."""
    with subprocess.Popen(
        [HELIOSTAT, "ui", "--no-browser"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().decode().strip(), server.pid
        finally:
            server.terminate()


def await_painted(page: Page, locator: Locator) -> None:
    """Playwright's own waits look less and less often, which would add to the time."""
    deadline = time.monotonic() + 60
    while not locator.first.is_visible():
        if time.monotonic() > deadline:
            raise SystemExit(f"the page never showed {locator}:\n{page.inner_text('body')[:2000]}")
        time.sleep(0.02)
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def measure(browser: Browser) -> dict[str, float]:
    """Each turn has a new server, and a browser with an empty cache."""
    with started_ui() as (url, pid), browser.new_context() as context:
        origin = url.partition("#")[0]

        def seconds_to_show(address: str, selector: str) -> float:
            with context.new_page() as page:
                began = time.monotonic()
                page.goto(address, wait_until="commit")
                await_painted(page, page.locator(selector))
                return time.monotonic() - began

        jobs = f"{origin}#/jobs?namespace=default"
        counted = f"a:text-is('Suspended {LIVE_JOBS:,}')"
        log = f"{origin}#/jobs/default/long-log/logs"
        began = time.monotonic()
        figures = {"Seconds to the first list": seconds_to_show(url, "tbody tr:nth-child(100)")}
        seconds_to_show(jobs, counted)
        return figures | {
            "Seconds until every job is counted": time.monotonic() - began,
            "Seconds to the list in another tab": seconds_to_show(jobs, counted),
            "Seconds to find one past job": seconds_to_show(
                f"{jobs}&search=job-77777", "td a:has-text('job-77777')"
            ),
            "Seconds to the log's end": seconds_to_show(log, f"pre:has-text('{LAST_LINE}')"),
            "Seconds to search the log": seconds_to_show(f"{log}?search={LAST_LINE}.", "ol mark"),
            "Server's peak MB": peak_megabytes(pid),
        }


def main() -> None:
    flags = begin_offline(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HELIOSTAT_HOME"] = folder
        fill_history(Path(folder))
        # This server keeps the local service running between the turns.
        with started_ui() as (url, _), chromium() as browser:
            run([HELIOSTAT, "run", "-d", "--name=long-log", "--", "python", "-c", PRINT_LOG])
            run([HELIOSTAT, "wait", "long-log"])
            create_live_jobs()
            time.sleep(20)  # The service has yet to reconcile and record the last of them.
            turns = Turns("The web page", flags.record)
            for _ in range(flags.runs):
                turns.add({"Heliostat": measure(browser)})
            turns.report(baselines=[])

            origin = url.partition("#")[0]
            files = [
                urllib.request.urlopen(origin + name).read()
                for name in ("", "page.js", "page.css", "icon.svg")
            ]
            packed = sum(len(gzip.compress(file)) for file in files)
            print(f"The files have {sum(map(len, files)):,} bytes, or {packed:,} with gzip.")


if __name__ == "__main__":
    main()
