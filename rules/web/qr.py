"""QR codes in the pages' colours."""

import io

import segno
from starlette.responses import Response


def qr_code(link: str) -> Response:
    picture = io.BytesIO()
    segno.make_qr(link).save(picture, kind="svg", dark="#1c0f0c", light="#fbf0d5", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")
