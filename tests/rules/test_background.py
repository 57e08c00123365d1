import asyncio

import pytest

from rules.background import in_background, unwatched


async def failing():
    raise OSError("no such network")


def test_an_unwatched_failure_is_logged_at_once_and_stops_nothing_else(caplog):
    async def chores():
        steady = asyncio.get_running_loop().create_future()

        async def lasting():
            await steady

        async with unwatched(failing(), lasting()):
            while "no such network" not in caplog.text:
                await asyncio.sleep(0)
            assert not steady.done()
        assert steady.cancelled()

    asyncio.run(chores())


def test_a_watched_failure_is_raised_on_leaving():
    async def watching():
        async with in_background(failing()) as task:
            await asyncio.wait([task])

    with pytest.raises(OSError, match="no such network"):
        asyncio.run(watching())
