from typing import Annotated

import typer


def command(
    cup: Annotated[str, typer.Argument(help="The cup's id, such as red.")],
    port: Annotated[
        str | None, typer.Option(metavar="PORT", help="The Pico's serial port, if several are plugged in.")
    ] = None,
    wifi: Annotated[
        str | None, typer.Option(metavar="NAME", help="Make it wireless, on the network with this name.")
    ] = None,
    hub: Annotated[
        str | None, typer.Option(metavar="HOST", help="The hub that it calls: HOST or HOST:PORT.")
    ] = None,
    password: Annotated[
        str | None,
        typer.Option(envvar="SLAMCUP_WIFI_PASSWORD", metavar="TEXT", help="Asked for if it is not given."),
    ] = None,
    key: Annotated[
        str | None, typer.Option(metavar="KEY", help="Keep this pairing key instead of making a new one.")
    ] = None,
    contact_pin: Annotated[int, typer.Option(metavar="N", help="GP number of the rim's switches.")] = 2,
    tilt_pin: Annotated[int, typer.Option(metavar="N", help="GP number of the tilt switch.")] = 3,
    tilt: Annotated[bool, typer.Option(help="Whether it has a tilt switch.")] = True,
    lamp_pin: Annotated[int, typer.Option(metavar="N", help="GP number of the lamp.")] = 4,
    battery_pin: Annotated[
        int | None, typer.Option(metavar="N", help="GP number of the battery's divider.")
    ] = None,
) -> None:
    """Put the cup's firmware on a Pico, and pair a wireless one with its hub."""
    from firmware_bridge import BridgeError
    from firmware_bridge.flash import PicoConfig, Wifi, flash, only_pico
    from firmware_bridge.usb import pico_ports
    from hub.wifi import read_wifi

    if (wifi is None) != (hub is None) or (key and not wifi):
        raise BridgeError("A wireless cup needs both --wifi NETWORK and --hub HOST; a USB cup needs neither.")
    port = port or only_pico(pico_ports())
    network = None
    if hub is not None:
        host, _, hub_port = hub.partition(":")
        if password is None and (known := read_wifi()) and known.name == wifi:
            password = known.password.get_secret_value()
        if password is None:
            password = typer.prompt("Wi-Fi password", default="", hide_input=True, show_default=False)
        given = {name: value for name, value in {"port": hub_port, "key": key}.items() if value}
        network = Wifi.checked(ssid=wifi, password=password, hub=host, **given)
    config = PicoConfig.checked(
        id=cup,
        contact_pin=contact_pin,
        tilt_pin=tilt_pin if tilt else None,
        lamp_pin=lamp_pin,
        battery_pin=battery_pin,
        wifi=network,
    )
    flash(config, port)
    print(f"Cup {config.id} is flashed, and answers. Put this under its seat in the hub's settings:\n")
    print(config.for_the_hub())
