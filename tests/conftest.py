import gc
import os
import shutil
import sys
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

# The tests start about a hundred interpreters, and each would spend a second on compiling the source afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# The cores are full already, and a library's idle threads spin.
os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

pytest_plugins = ["support.broker", "support.browser"]

settings.register_profile("slamcup", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("slamcup")

INSTALL = {
    "ip": "sudo apt-get install iproute2",
    "micropython": "micromamba create -p ~/mpy -c conda-forge micropython, and put its bin on PATH",
    "systemd-analyze": "sudo apt-get install systemd",
    "unshare": "sudo apt-get install util-linux",
    "uv": "pip install uv",
    "WebKitWebDriver": "sudo apt-get install webkit2gtk-driver",
    "xvfb-run": "sudo apt-get install xvfb xauth",
}


@pytest.fixture(scope="session")
def program():
    """Finds a system program, or skips with the line that installs it."""

    def find(name):
        found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
        if not found:
            pytest.skip(f"needs {name}: {INSTALL.get(name, f'sudo apt-get install {name}')}")
        return found

    return find


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """Keeps every test, and every process that one starts, out of the user's journal."""
    os.environ["SLAMCUP_DATA"] = str(tmp_path_factory.mktemp("data"))


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_collection_modifyitems(items):
    """Files of few tests hold the long ones. They go first, so that the workers finish together."""
    counts = Counter(item.path for item in items)
    items.sort(key=lambda item: counts[item.path])


def pytest_collection_finish():
    """Or each full collection walks every test and module, and stops the tables in this process meanwhile."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and session.config.getoption("--no-skips"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
