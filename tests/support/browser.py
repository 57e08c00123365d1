"""Real Chromium for tests. A test module imports the fixture: `from support.browser import visit`.

Playwright's synchronous API keeps a loop running on the main thread, which would break `asyncio.run` in
every later test. So the one browser process outlives each test, and Playwright's connection to it does not.
"""

import atexit
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

TELEVISION, LAPTOP, PHONE = (1920, 1080), (1280, 720), (390, 844)

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--hide-scrollbars",
    "--mute-audio",
    "--remote-debugging-port=0",
)


@cache
def chromium_endpoint(executable):
    """Starts the session's browser, and gives the address to drive it by."""
    profile = tempfile.mkdtemp(prefix="slamcup-chromium-")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    log = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the browser
    browser = subprocess.Popen(
        [executable, *FLAGS, *as_root, f"--user-data-dir={profile}"], stdout=log, stderr=log
    )
    atexit.register(shutil.rmtree, profile, ignore_errors=True)
    atexit.register(browser.wait)
    atexit.register(browser.terminate)
    while browser.poll() is None:
        try:
            port, path = (Path(profile) / "DevToolsActivePort").read_text().split()
        except (FileNotFoundError, ValueError):
            time.sleep(0.02)
        else:
            return f"ws://127.0.0.1:{port}{path}"
    log.seek(0)
    raise RuntimeError(f"Chromium did not start: {log.read().decode()}")


@contextmanager
def visiting(executable):
    """Gives `visit(url, size, **context_options) -> Page`. Each page is a device with cookies of its own.

    `script` runs before the page's own. With `clock`, the test can stop and wind on `page.clock`.
    On leaving, it fails if a page threw, broke the security policy or asked another host for anything.
    """
    faults, contexts = [], []

    def watch_request(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1", "localhost"):
            faults.append(f"asked for {request.url}")

    def watch_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with sync_playwright() as playwright:
        browser = playwright.chromium.connect_over_cdp(chromium_endpoint(executable))

        def visit(url, size=LAPTOP, *, script=None, clock=False, **options):
            context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
            contexts.append(context)
            context.set_default_timeout(20_000)
            if script:
                context.add_init_script(script)
            if clock:
                context.clock.install(time=0)
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(error.stack or error.message))
            page.on("request", watch_request)
            page.on("console", watch_console)
            page.goto(url)
            return page

        expect.set_options(timeout=20_000)
        try:
            yield visit
        finally:
            for context in contexts:
                context.close()
    assert not faults, "\n".join(faults)


@pytest.fixture
def visit(program):
    with visiting(program("chromium")) as visit:
        yield visit


def serious_faults(page):
    """What axe-core finds serious or critical, each with its places."""
    return [
        f"{fault['id']}: {node['target']} {node['failureSummary']}"
        for fault in Axe().run(page).response["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]
