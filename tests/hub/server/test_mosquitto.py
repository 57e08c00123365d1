"""The broker's process, which must be ready for each signal to reload."""

import asyncio
from contextlib import closing

import psutil

from hub.server.mosquitto import Account, Mosquitto, usable_port
from rules.access.certificate import TableCertificate
from rules.access.logins import hashed
from rules.store.store import FILE_NAME, Store


def test_new_logins_are_not_taken_as_served_until_the_broker_has_run_again(program, tmp_path):
    program("mosquitto")

    async def reload(store):
        certificate = await TableCertificate.load(store)
        with closing(
            Mosquitto(tmp_path, "127.0.0.1", usable_port("127.0.0.1", 0), certificate.pem)
        ) as broker:
            others = set(psutil.Process().children())
            await broker.serve([])
            [child] = [it for it in set(psutil.Process().children()) - others if it.name() == "mosquitto"]
            child.suspend()
            serving = asyncio.create_task(broker.serve([Account("lights", hashed("secret"), ())]))
            assert (await asyncio.wait([serving], timeout=0.3))[1] == {serving}
            child.resume()
            await serving
            assert not broker.died

    with Store(tmp_path / FILE_NAME) as store:
        asyncio.run(reload(store))
