"""What a listener and a false table get from pairing and from a hub, and the table's certificate."""

import asyncio
import json
import ssl
from contextlib import asynccontextmanager, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from cryptography import x509

from hub.errors import HubError
from hub.seat.pairing.file import PAIRED_FILE, Pairing
from hub.seat.pairing.follow import follow_table, knock, with_fingerprint
from hub.seat.pairing.pair import pair
from hub.server.mosquitto import Account, Mosquitto, usable_port
from hub.settings import Settings
from rules.access import logins, pairing
from rules.access.certificate import CERTIFICATES, TableCertificate
from rules.access.mdns import announce
from rules.access.venue import Venue
from rules.background import in_background, unwatched
from rules.store.store import FILE_NAME, Store
from rules.wire.broker import Broker, WrongBrokerError
from rules.wire.connection import Connection
from rules.wire.pinning import pinned_password
from rules.wire.seats import Response
from support.hosting import LOOPBACK, client, duel, hosted, machine
from support.tap import Tap
from support.waiting import until

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def pi(program, tmp_path):
    program("mosquitto")
    with machine(tmp_path / "pi"):
        yield tmp_path / "pi"


def test_a_listener_finds_no_secret_in_pairing_or_in_a_duel(pi, tmp_path):
    async def listen():
        async with hosted(tmp_path, "saloon") as table:
            store, pages = table.site.store, urlsplit(table.site.url).port
            async with Tap(pages, table.plain_port, table.own.port) as tap:
                paired = await pair(table.code, "pi", f"{tap.host}:{pages}", LOOPBACK)
                assert await duel(table, paired.broker)
                assert tap.size(pages) > 500
                assert tap.size(table.own.port) > 5000
                digits, key = table.code.replace("-", ""), (await TableCertificate.load(store)).key
                secrets = table.code, digits, digits[2:], paired.password, (await Venue.load(store)).key
                assert tap.found(*secrets, key.split("\n")[2], "saloon/pi", "earliest") == []

                # The same tap does see a reader's password, which guards only what is public.
                _, password = await logins.add(store, "lights", "reader", ())
                await table.admits("lights", password)
                url = f"mqtt://{tap.host}:{table.plain_port}"
                async with Connection(Broker(url=url, username="lights", password=password), [], print):
                    assert tap.found(password)

    asyncio.run(listen())


def test_only_readers_may_use_the_plain_port(pi, tmp_path):
    async def tries():
        async with hosted(tmp_path, "saloon") as table:
            admitted = {}
            for role in ("hub", "referee", "reader"):
                login, password = await logins.add(table.site.store, role, role, ("saloon",))
                await table.admits(login.username, password)
                with client(table.plain_port, login.username, password) as it:
                    admitted[role] = it.admitted
            with client(table.plain_port, table.own.username, table.own.password) as it:
                return admitted | {"table": it.admitted}

    assert asyncio.run(tries()) == {"hub": False, "referee": False, "reader": True, "table": False}


def test_long_and_short_messages_arrive_whole_over_tls(pi, tmp_path):
    sent = [Response(id=str(number), result={"x": "x" * (number % 2 * 200_000)}) for number in range(80)]

    async def run():
        heard, topic = [], "slamcup/v1/_test/big"
        async with (
            hosted(tmp_path, "saloon") as table,
            Connection(table.own.broker, [topic], lambda *it: heard.append(it[1])) as line,
        ):
            for message in sent:
                line.publish(topic, message)
            await until(lambda: len(heard) == len(sent))
        return [Response.model_validate_json(it) for it in heard]

    assert asyncio.run(run()) == sent


@asynccontextmanager
async def false_broker(folder):
    """With a certificate of its own. Yields its port, and what each caller has sent it."""
    with Store(folder / "false.db") as store:
        (folder / "false.pem").write_text((await TableCertificate.load(store)).pem)
    context, sent = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    context.load_cert_chain(folder / "false.pem")

    async def hear(reader, writer):
        try:
            sent.append(await reader.read(1000))
        except OSError:
            sent.append(b"")
        writer.transport.abort()

    async with await asyncio.start_server(hear, LOOPBACK, 0, ssl=context) as server:
        yield server.sockets[0].getsockname()[1], sent


def test_a_false_broker_is_sent_nothing_by_a_hub_or_a_referee(tmp_path):
    async def lure():
        async with false_broker(tmp_path) as (port, sent):
            new = Pairing(
                host=LOOPBACK, port=port, username="u", password="p", table="t", fingerprint="0" * 64
            )
            for lured in (
                new,
                *(new.model_copy(update={"fingerprint": None, "key": it}) for it in ("k", "")),
            ):
                assert await with_fingerprint(lured) == lured
                assert await knock(lured) == "stranger"
            for password in (pinned_password("0" * 64, "p"), "tls.cut-short"):
                broker = Broker(url=f"mqtt://{LOOPBACK}:{port - 1}", username="annex", password=password)
                with pytest.raises(WrongBrokerError, match="not the one that made this login"):
                    await Connection(broker, [], print).__aenter__()
            await until(lambda: sent)
        return set(sent)

    assert asyncio.run(lure()) == {b""}


def test_a_false_table_that_attracts_a_code_learns_nothing_that_pairs(pi, tmp_path):
    async def attract():
        async with hosted(tmp_path, "saloon") as table, hosted(tmp_path / "false", "saloon") as false:
            await false.plant(table.code[:2] + ("111111" if table.code.endswith("0") else "000000"))
            port = urlsplit(false.site.url).port
            async with Tap(port) as tap:
                with pytest.raises(HubError, match="wrong, used or out of date"):
                    await pair(table.code, "north", f"{tap.host}:{port}", LOOPBACK)
            assert tap.found("/pair/finish")
            assert tap.found(table.code.replace("-", "")[2:], '"north"') == []
            assert not (pi / PAIRED_FILE).exists()
            assert (await pair(table.code, "north", table.site.url, LOOPBACK)).hub == "north"

    asyncio.run(attract())


def test_false_tables_get_three_guesses_between_them(pi, tmp_path):
    async def attract():
        async with hosted(tmp_path, "saloon") as false:
            await false.plant("12000000")
            port = urlsplit(false.site.url).port
            async with unwatched(*(announce(Venue(port=1), LOOPBACK, port) for _ in range(5))):
                with pytest.raises(HubError, match="Several tables claim that code"):
                    await pair("1234-5678", "north", None, LOOPBACK)
            return (await pairing.CODES.get(false.site.store, "12")).guesses

    assert asyncio.run(attract()) == 3


def test_a_hub_of_the_first_release_carries_on_and_never_uses_the_plain_port(pi, tmp_path):
    async def upgrade():
        served = []

        async def serve(settings):
            served.append(settings.broker)

        async with hosted(tmp_path, "saloon") as table, Tap(table.plain_port, table.own.port) as tap:
            store = table.site.store
            venue, (_, password) = (
                await Venue.load(store),
                await logins.add(store, "north", "hub", ("saloon",)),
            )
            old = json.loads((SAMPLES / "pairing-1.json").read_text())
            old |= {"host": tap.host, "port": venue.port, "password": password, "venue": venue.id}
            pi.mkdir()
            (pi / PAIRED_FILE).write_text(json.dumps(old | {"key": venue.key}))
            async with in_background(follow_table(Settings(network={"interface": tap.host}), serve)):
                await until(lambda: served)
            now = Pairing.load(pi / PAIRED_FILE)
            assert (now.fingerprint, now.key, [now.broker]) == (table.own.fingerprint, "", served)
            assert (tap.size(table.plain_port), tap.found(password, venue.key)) == (0, [])

    asyncio.run(upgrade())


@pytest.mark.parametrize("years", [-50, 30])
def test_a_certificate_from_any_date_is_trusted_by_its_key_and_renewed_with_it(pi, tmp_path, years):
    async def run():
        with Store(tmp_path / FILE_NAME) as store:
            odd = await TableCertificate.load(store, datetime.now(UTC) + timedelta(days=365 * years))
            renewed = await TableCertificate.load(store)
            assert renewed == await TableCertificate.load(store) == await CERTIFICATES.get(store, "table")
        assert (renewed.fingerprint, renewed.certificate == odd.certificate) == (odd.fingerprint, False)
        port = usable_port(LOOPBACK, 0)
        broker = Mosquitto(tmp_path, LOOPBACK, port, odd.pem)
        with closing(broker):
            await broker.serve([Account("u", logins.hashed("p"), ())])
            login = {"username": "u", "password": "p", "fingerprint": renewed.fingerprint}
            return await knock(Pairing(host=LOOPBACK, port=port + 1, table="t", **login))

    assert asyncio.run(run()) == "welcome"


def test_the_certificate_has_what_browsers_require_and_serves_a_client_that_trusts_it(tmp_path):
    async def run():
        async with false_broker(tmp_path) as (port, _):
            with Store(tmp_path / "false.db") as store:
                made = await TableCertificate.load(store)
            trusting = ssl.create_default_context(cadata=made.certificate)
            _, link = await asyncio.open_connection(LOOPBACK, port, ssl=trusting)
            link.transport.abort()
            return made.parsed

    certificate = asyncio.run(run())
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc < timedelta(days=398)
    assert list(certificate.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value) == [
        x509.ExtendedKeyUsageOID.SERVER_AUTH
    ]
    assert not certificate.extensions.get_extension_for_class(x509.BasicConstraints).value.ca


def test_a_stored_certificate_keeps_its_fingerprint():
    stored = CERTIFICATES.format.parse(json.loads((SAMPLES / "certificate-1.json").read_text()), 1, "It")
    assert stored.fingerprint == Pairing.load(SAMPLES / "pairing-2.json").fingerprint
