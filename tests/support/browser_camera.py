"""A camera for a page in Chromium."""

import base64

from support.trays import jpeg

# The only thing that is faked: a camera that films whatever picture the test lays before it.
CAMERA = """
const scene = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
const picture = new Image();
window.lay = (url) => { picture.src = sessionStorage.scene = url; return picture.decode(); };
if (window === top) {
  if (sessionStorage.scene) lay(sessionStorage.scene);
  setInterval(() => picture.naturalWidth && scene.getContext("2d").drawImage(picture, 0, 0), 33);
  navigator.mediaDevices.getUserMedia = async () => scene.captureStream();
}
"""


def lay(page, frame):
    page.evaluate("lay", f"data:image/jpeg;base64,{base64.b64encode(jpeg(frame)).decode()}")
