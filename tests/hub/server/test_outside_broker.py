"""A broker of the user's own, which wants TLS and a login."""

import asyncio
import getpass

import pytest
import trustme

from hub.settings import load
from rules.access import pairing
from rules.access.logins import hashed
from rules.errors import RulesError
from rules.wire.connection import BrokerError, Connection
from support.broker import Mosquitto
from support.hosting import LOOPBACK, hosted
from support.waiting import until


@pytest.fixture
def settings_file(program, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ours.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    authority.issue_cert(LOOPBACK).private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    (tmp_path / "passwords").write_text(f"keeper:{hashed('tumbleweed')}\n")
    broker = Mosquitto(program("mosquitto"), tmp_path)
    (tmp_path / "mosquitto.conf").write_text(
        f"listener {broker.port} {LOOPBACK}\ncertfile {tmp_path}/server.pem\nkeyfile {tmp_path}/server.pem\n"
        f"password_file {tmp_path}/passwords\nuser {getpass.getuser()}\nset_tcp_nodelay true\n"
    )

    def write(ca_file="ours.pem", more=""):
        file = tmp_path / "slamcup.toml"
        file.write_text(f'[broker]\nurl = "mqtts://{LOOPBACK}:{broker.port}"\nca_file = "{ca_file}"\n{more}')
        return file

    with broker:
        yield write


def test_a_table_joins_over_tls_with_a_login_from_the_environment(settings_file, tmp_path, monkeypatch):
    monkeypatch.setenv("SLAMCUP_BROKER_USERNAME", "keeper")
    monkeypatch.setenv("SLAMCUP_BROKER_PASSWORD", "tumbleweed")
    broker, heard = load(settings_file()).broker, []

    async def join():
        async with (
            hosted(tmp_path / "data", "saloon", broker=broker) as table,
            Connection(broker, ["slamcup/v1/saloon/state"], lambda *it: heard.append(it)),
        ):
            await until(lambda: heard)
            assert table.code is None
            with pytest.raises(RulesError, match="outside broker"):
                await pairing.issue(table.site.store, "saloon")

    asyncio.run(join())
    assert not (tmp_path / "data" / "broker").exists()


@pytest.mark.parametrize(
    ("ca_file", "password", "says"),
    [("ours.pem", "cactus", "password"), ("other.pem", "tumbleweed", "ca_file")],
)
def test_a_wrong_password_or_authority_is_named(settings_file, tmp_path, ca_file, password, says):
    broker = load(settings_file(ca_file, f'username = "keeper"\npassword = "{password}"')).broker

    async def join():
        async with hosted(tmp_path / "data", "saloon", "corral", broker=broker):
            pass

    with pytest.raises(BrokerError, match=f"(?i){says}") as refusal:
        asyncio.run(join())
    assert password not in str(refusal.value)
