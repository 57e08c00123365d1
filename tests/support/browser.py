"""Real Chromium for tests, through the `visit` fixture.

Playwright's synchronous API keeps a loop running on the main thread, which would break `asyncio.run` in
every later test. So each test starts and stops a browser of its own.
"""

from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

TELEVISION, LAPTOP, PHONE = (1920, 1080), (1280, 720), (390, 844)

FLAGS = ("--disable-gpu", "--disable-quic")  # Playwright itself turns off background networking.


@contextmanager
def visiting(executable):
    """Gives `visit(url, size, **context_options) -> Page`. Each page is a device with cookies of its own.

    `script` runs before the page's own. With `clock`, the test can stop and wind on `page.clock`.
    On leaving, it fails if a page threw, broke the security policy or asked another host for anything.
    """
    faults, hosts = [], {None, "127.0.0.1", "localhost"}

    def watch_request(request):
        if urlsplit(request.url).hostname not in hosts:
            faults.append(f"asked for {request.url}")

    def watch_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=FLAGS)

        def visit(url, size=LAPTOP, *, script=None, clock=False, **options):
            hosts.add(urlsplit(url).hostname)
            context = browser.new_context(
                ignore_https_errors=True, viewport={"width": size[0], "height": size[1]}, **options
            )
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
            browser.close()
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
