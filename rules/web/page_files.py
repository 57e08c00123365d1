"""Serves the pages, and their scripts, styles and pictures."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

STATIC = Path(__file__).parent / "static"
FOR_EVER = "max-age=31536000, immutable"

_SCRIPT = re.compile(r'<script type="module" src="/static/([^"]+)">')
_IMPORT = re.compile(r'^(?:import .*|}) from "(\.[^"]+)";$', re.MULTILINE)


def page_html(name: str) -> str:
    return _html(name, _version())


@lru_cache
def _html(name: str, version: str) -> str:
    """It lists all of its modules, or a browser would find them only a level at a time.

    The addresses hold the files' version, so a browser keeps them until one changes, and need not ask.
    """
    html = (STATIC / "pages" / name / f"{name}.html").read_text(encoding="utf-8")
    modules = _SCRIPT.findall(html)
    for module in modules:
        for imported in _IMPORT.findall((STATIC / module).read_text(encoding="utf-8")):
            if (found := posixpath.normpath(posixpath.join(module, "..", imported))) not in modules:
                modules.append(found)
    hints = "".join(f'<link rel="modulepreload" href="/static/{module}">\n' for module in modules)
    return html.replace("</html>", f"{hints}</html>").replace('"/static/', f'"/static/@{version}/')


def _version() -> str:
    stats = (file.stat() for file in _files(STATIC))
    return hashlib.sha256(repr([(it.st_size, it.st_mtime_ns) for it in stats]).encode()).hexdigest()[:10]


def _files(folder: Path | os.DirEntry[str]) -> Iterator[os.DirEntry[str]]:
    for entry in list(os.scandir(folder)):
        yield from _files(entry) if entry.is_dir() else [entry]


class PageFiles(StaticFiles):
    """A page asks for many small files. Starlette would hand each to a thread five times, which costs more
    than reading it."""

    def __init__(self) -> None:
        super().__init__(directory=STATIC)
        self._files = {str(file.relative_to(STATIC)): file for file in map(Path, _files(STATIC))}

    async def get_response(self, path: str, scope: Scope) -> Response:
        if versioned := path.startswith("@"):
            path = path.partition(os.sep)[2]
        file = self._files.get(path)
        if file is None or scope["method"] != "GET":
            return await super().get_response(path, scope)
        response = self.file_response(file, file.stat(), scope)
        if not isinstance(response, FileResponse):  # The browser's copy is still good.
            return response
        del response.headers["accept-ranges"]
        if versioned:
            response.headers["cache-control"] = FOR_EVER
        return Response(file.read_bytes(), headers=response.headers)
