import sys

import pytest

from support.workshop import Workshop


@pytest.fixture
def shop(tmp_path):
    if sys.platform != "linux":
        pytest.skip("needs Linux, for its ptys and V4L2's device paths")
    with Workshop(tmp_path) as shop:
        yield shop
