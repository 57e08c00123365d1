"""Serves the pages' scripts, styles and pictures."""

from pathlib import Path

from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope


class PageFiles(StaticFiles):
    """A page asks for a hundred small files. Starlette would hand each to a thread five times, which
    costs more than reading it."""

    def __init__(self, folder: Path) -> None:
        super().__init__(directory=folder)
        self._files = {str(file.relative_to(folder)): file for file in folder.rglob("*.*") if file.is_file()}

    async def get_response(self, path: str, scope: Scope) -> Response:
        file = self._files.get(path)
        if file is None or scope["method"] != "GET":
            return await super().get_response(path, scope)
        response = self.file_response(file, file.stat(), scope)
        if not isinstance(response, FileResponse):  # The browser's copy is still good.
            return response
        del response.headers["accept-ranges"]
        return Response(file.read_bytes(), headers=response.headers)
