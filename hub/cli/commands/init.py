from pathlib import Path
from typing import Annotated

import typer


def command(
    context: typer.Context,
    settings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The settings file to write or update.")
    ] = None,
    pin: Annotated[
        list[int] | None,
        typer.Option(min=2, max=27, metavar="N", help="Listen to this pin too (BCM number)."),
    ] = None,
    camera: Annotated[
        list[str] | None, typer.Option(metavar="DEVICE", help="Try this camera too, such as usb:0.")
    ] = None,
    wireless: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="The id of a newly flashed wireless cup. Its key is asked for."),
    ] = None,
    listen: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Where new wireless cups call, if not usual: ADDRESS, :PORT or both."
        ),
    ] = None,
) -> None:
    """Find this hub's cups and cameras, match them into seats, and write its settings."""
    from firmware_bridge import BridgeError, WirelessSettings
    from firmware_bridge.settings import KEY_BYTES
    from hub.folders import default_path
    from hub.tools.init.finding import Hints
    from hub.tools.init.interview import set_up
    from hub.tools.limits import ToolLimits
    from hub.tools.prompts import ask

    address, _, port = (listen or "").partition(":")
    place = {key: value for key, value in {"listen": address, "port": port}.items() if value}

    def ask_key(cup_id: str) -> WirelessSettings:
        def with_key(key: str) -> WirelessSettings:
            try:
                return WirelessSettings.checked(id=cup_id, key=key.strip().strip('"'), **place)
            except BridgeError as fault:
                raise ValueError(str(fault).removeprefix("key: ")) from None

        WirelessSettings.checked(id=cup_id, key="00" * KEY_BYTES, **place)  # No key could mend these.
        return ask(f"The key of cup {cup_id} (not shown as you type)", with_key, hide=True)

    hints = Hints(pin or (), camera or (), list(map(ask_key, wireless or ())))
    set_up(settings or default_path(), hints, context.ensure_object(ToolLimits))
