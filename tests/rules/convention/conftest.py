import pytest

from support.midway import TWO_CUPS, Midway


@pytest.fixture
def hall(tmp_path):
    with Midway(tmp_path, dawdle=0.3) as hall:
        yield hall


@pytest.fixture
def table(hall):
    return hall.tables["saloon"]


@pytest.fixture
def two_tables(tmp_path):
    with Midway(tmp_path, {"saloon": TWO_CUPS, "corral": TWO_CUPS}, dawdle=0.3) as hall:
        yield hall
