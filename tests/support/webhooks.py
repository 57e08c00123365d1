"""A server on loopback that takes webhooks as Discord does, and can be down, slow or refusing."""

import json
import threading
import time
from dataclasses import dataclass
from email.parser import BytesParser
from email.policy import HTTP
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "s3cret-t0ken"


@dataclass
class Post:
    path: str
    body: dict
    files: dict
    at: float

    @property
    def text(self):
        return self.body.get("content") or self.body["text"]


class Receiver(ThreadingHTTPServer):
    """`answer(post)` gives None to accept it, or a status, with perhaps headers and a body."""

    def __init__(self, listening=True):
        super().__init__(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self.server_bind()
        self.url = f"http://127.0.0.1:{self.server_port}/api/webhooks/1/{SECRET}"
        self.tried, self.posts = [], []
        self.answer = lambda _post: None
        self._thread = threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True)
        if listening:
            self.listen()

    def listen(self):
        self.server_activate()
        self._thread.start()

    def __exit__(self, *_):
        if self._thread.is_alive():
            self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The table has hung up."""

    @property
    def texts(self):
        return [post.text for post in self.posts]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw, kind, files = (
            self.rfile.read(int(self.headers["content-length"])),
            self.headers["content-type"],
            {},
        )
        if kind.startswith("multipart/"):
            form = BytesParser(policy=HTTP).parsebytes(f"content-type: {kind}\r\n\r\n".encode() + raw)
            for part in form.iter_parts():
                files[part.get_param("name", header="content-disposition")] = part.get_payload(decode=True)
            raw = files.pop("payload_json")
        self.server.tried.append(post := Post(self.path, json.loads(raw), files, time.monotonic()))
        answer = self.server.answer(post) or 204
        status, headers, body = (answer, {}, None) if isinstance(answer, int) else answer
        if status < 300:
            self.server.posts.append(post)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if body:
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
