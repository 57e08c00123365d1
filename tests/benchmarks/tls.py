"""The call and the bound on a hub's clock, with and without TLS, on the two ports of one Mosquitto.

Two real hubs and the referee share this process. The two links take turns, so both meet the same load.
"""

import argparse
import asyncio
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from hub.server.mosquitto import Account, Mosquitto, usable_port
from rules.access.certificate import TableCertificate
from rules.access.logins import hashed
from rules.store.store import Store
from rules.wire.broker import Broker
from rules.wire.pinning import pinned_password
from support.live import live_table

SEATS = ("north/red", "south/blue")
DUELS_A_TURN = 5


async def duel(table, winner):
    await table.face_down()
    contact, _ = table.draw({SEATS[winner]: 0, SEATS[1 - winner]: 0.2})
    call = await table.subscriber.call("first", "dead_heat")
    bound_ms = max(seat.bound_ms for seat in table.referee.seats.seats)
    await table.subscriber.call("drawn")
    for seat in SEATS:
        table.hand(seat).lift()
    await table.subscriber.call("result")
    return 1000 * (call.at - contact), bound_ms


async def measure(folder, duels):
    with Store(folder / "certificate.db") as store:
        certificate = await TableCertificate.load(store)
    port = usable_port("127.0.0.1", 0)
    passwords = {"plain": "p", "TLS": pinned_password(certificate.fingerprint, "p")}
    results = {name: [] for name in passwords}
    with closing(Mosquitto(folder, "127.0.0.1", port, certificate.pem)) as mosquitto:
        for _ in range(0, duels, DUELS_A_TURN):
            for name, password in passwords.items():
                mosquitto.close()  # It forgets the last turn's retained messages.
                await mosquitto.serve([Account("u", hashed("p"), (("readwrite", "#"),), plain=True)])
                broker = Broker(url=f"mqtt://127.0.0.1:{port}", username="u", password=password)
                hubs = {"north": ["red"], "south": ["blue"]}
                async with live_table(broker, Path(mkdtemp(dir=folder)), hubs, cameras=False) as table:
                    results[name] += [await duel(table, number % 2) for number in range(DUELS_A_TURN)]
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=50)
    with TemporaryDirectory() as folder:
        results = asyncio.run(measure(Path(folder), parser.parse_args().duels))
    figures = {name: np.percentile(rows, (50, 99), axis=0).T.ravel() for name, rows in results.items()}
    figures["Worse by"] = figures["TLS"] - figures["plain"]
    print("| ms | Contact to call, p50 | p99 | Clock bound, p50 | p99 |\n|---|---|---|---|---|")
    for name, row in figures.items():
        print(f"| {name} | {' | '.join(f'{it:.1f}' for it in row)} |")


if __name__ == "__main__":
    main()
