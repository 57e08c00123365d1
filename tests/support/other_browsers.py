"""Debian's Firefox and WebKit, which Playwright cannot drive. Each gives `open`, `text` and `act`."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
from websockets.sync.client import connect

from support.broker import free_port

PAGE_TEXT = (
    "document.body.innerText + (document.querySelector('iframe')?.contentDocument.body?.innerText ?? '')"
)


@contextmanager
def _running(command, home, **options):
    """The browser and all that it starts keep their files in `home`, and end together."""
    env = os.environ | {"HOME": str(home)}
    with subprocess.Popen(command, env=env, start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _keyboard(actions):
    return [{"type": "key", "id": "keys", "actions": actions}]


class Firefox:
    """By WebDriver BiDi."""

    def __init__(self, socket):
        self._socket = socket
        self._call("session.new", capabilities={})
        self._context = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv(60))
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")
        self._call("browsingContext.activate", context=self._context)  # Or keys go to the address bar.

    def text(self):
        target = {"context": self._context}
        return self._call("script.evaluate", expression=PAGE_TEXT, target=target, awaitPromise=False)[
            "result"
        ]["value"]

    def act(self, *actions):
        self._call("input.performActions", context=self._context, actions=_keyboard(actions))


class WebKit:
    """By WebDriver."""

    def __init__(self, driver):
        self._driver = driver
        self._session = "/session"
        self._session += "/" + self._call("", capabilities={})["sessionId"]

    def _call(self, path, **body):
        reply = self._driver.post(self._session + path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def open(self, url):
        self._call("/url", url=url)

    def text(self):
        return self._call("/execute/sync", script=f"return {PAGE_TEXT}", args=[])

    def act(self, *actions):
        self._call("/actions", actions=_keyboard(actions))


@contextmanager
def firefox(program, home):
    # With no names to look up, it cannot call its maker.
    (home / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [
        program("firefox-esr"),
        "--headless",
        "--profile",
        home,
        "--remote-debugging-port",
        "0",
        "about:blank",
    ]
    with _running(command, home, stderr=subprocess.PIPE) as process:
        address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
        with connect(f"{address}/session", proxy=None) as socket:
            yield Firefox(socket)


@contextmanager
def webkit(program, home):
    port = free_port()
    command = [program("xvfb-run"), "--auto-servernum", program("WebKitWebDriver"), f"--port={port}"]
    with (
        _running(command, home) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as driver,
    ):
        while True:
            assert process.poll() is None, "WebKit's driver stopped."
            with suppress(httpx.ConnectError):
                driver.get("/status")
                break
            time.sleep(0.05)
        yield WebKit(driver)
