"""Runs `on_a_network.py` where a table can serve every interface, as it does in a hall, and reach nobody."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.browser import CHROMIUM

NETWORK = """
ip link set lo up
ip link add wifi type veth peer name air
ip address add 192.168.77.2/24 dev wifi
ip link set wifi up
ip link set air up
ip route add default via 192.168.77.1
"""


@pytest.mark.timeout(300)
def test_phones_join_by_the_qr_codes_address_in_a_network_namespace(program):
    unshare, ip = program("unshare"), program("ip")
    program(CHROMIUM)
    script = NETWORK.replace("\nip ", f"\n{ip} ") + 'exec "$@"'
    inside = [unshare, "--map-root-user", "--net", "sh", "-ec", script, "sh"]
    tried = subprocess.run([*inside, "true"], capture_output=True, text=True, check=False)
    if tried.returncode:
        pytest.skip(f"needs the right to make a network namespace: {tried.stderr.strip()}")
    story = [sys.executable, "-m", "pytest", "-n0", "--no-skips", Path(__file__).with_name("on_a_network.py")]
    ran = subprocess.run([*inside, *story], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
