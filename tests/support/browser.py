"""Real Chromium for tests, through the `visit` fixture.

It is the headless shell, which opens a page for half of the whole browser's CPU. The tests of one process
share it, and each page has a context of its own.
"""

import asyncio
from contextlib import ExitStack, contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

TELEVISION, LAPTOP, PHONE = (1920, 1080), (1280, 720), (390, 844)

CHROMIUM = "chromium-headless-shell"
FLAGS = ("--disable-gpu", "--disable-quic")  # Playwright itself turns off background networking.
UNOPTIMISED = (
    "--js-flags=--no-opt --no-maglev --single-threaded-gc"  # No test's page lives long enough to gain.
)

# `await pageModule("lib/render.js")` gives the very module that the page uses.
PAGE_MODULE = """
window.pageModule = (path) => import(new URL(`../../${path}`, document.querySelector("script").src));
"""

# Only the rules that can give such a fault are run.
SERIOUS_FAULTS = """async () => {
  const grave = ({ impact }) => impact === "serious" || impact === "critical";
  const lesser = axe._audit.rules.filter((rule) => rule.impact && !grave(rule));
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
  const { violations } = await axe.run({ rules, resultTypes: ["violations"], reporter: "no-passes" });
  return violations
    .filter(grave)
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
}"""


@contextmanager
def launched(executable, *flags):
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=[*FLAGS, *flags])
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def running_loop(loop):
    """Playwright leaves its loop marked as running, which would break `asyncio.run` in other tests."""
    before = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(before)


@contextmanager
def visiting(browser):
    """Gives `visit(url, size, **context_options) -> Page`. Each page is a device with cookies of its own.

    `script` runs before the page's own. With `clock`, the test can stop and wind on `page.clock`.
    On leaving, it fails if a page threw or broke the security policy, which forbids it any other host.
    """
    faults = []

    def watch_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def visit(url, size=LAPTOP, *, script=None, clock=False, **options):
        context = browser.new_context(
            ignore_https_errors=True, viewport={"width": size[0], "height": size[1]}, **options
        )
        context.set_default_timeout(20_000)
        context.add_init_script(PAGE_MODULE)
        if script:
            context.add_init_script(script)
        if clock:
            context.clock.install(time=0)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", watch_console)
        page.goto(url)
        return page

    try:
        yield visit
    finally:
        for context in browser.contexts:
            context.close()
    assert not faults, "\n".join(faults)


@pytest.fixture(scope="session")
def chromium(program):
    """The browser, and Playwright's loop."""
    stack = ExitStack()
    with running_loop(None):
        browser = stack.enter_context(launched(program(CHROMIUM), UNOPTIMISED))
        loop = asyncio.get_running_loop()
    yield browser, loop
    with running_loop(loop):
        stack.close()


@pytest.fixture
def visit(chromium):
    browser, loop = chromium
    with running_loop(loop), visiting(browser) as visit:
        yield visit


def serious_faults(page):
    """What axe-core finds serious or critical, each with its places."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate(SERIOUS_FAULTS)
