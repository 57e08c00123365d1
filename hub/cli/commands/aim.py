from typing import Annotated

import typer

from hub.cli.options import AsJson

_WARM_UP_FRAMES = 30  # A camera takes about a second to choose its exposure.


def command(
    camera: Annotated[
        str | None,
        typer.Argument(help="pi:0, usb:0, a path under /dev, or an image. Left out: the only camera here."),
    ] = None,
    cup_mm: Annotated[
        float, typer.Option(min=40, max=150, metavar="N", help="The inside width of the cup's mouth.")
    ] = 80,
    setting: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A camera setting to try, such as exposure_ms=8."),
    ] = None,
    list_only: Annotated[bool, typer.Option("--list", help="Only list the cameras here.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check how a camera is aimed. For a deck, stand the cup over two dice in its middle first.

    For a tray, lay a few dice in it and add `--set view=above`.

    Exits 0 if the rig passes, and 1 if it needs mending.
    """
    import contextlib
    import json
    from dataclasses import asdict

    from hub.seat.cameras import AIM_FRAMES
    from rules.validation import validate
    from vision.aim import inspect_rig, inspect_tray
    from vision.cameras import CameraSettings, list_cameras, open_camera
    from vision.cameras.devices import why_none
    from vision.cameras.files import FileCamera
    from vision.reader import Reader

    if list_only:
        found = list_cameras()
        lines = "\n".join(f"{each.device}  {each.name}" for each in found) or why_none()
        print(json.dumps([asdict(each) for each in found]) if as_json else lines)
        return
    chosen = {
        name.strip(): value.strip() for name, _, value in (each.partition("=") for each in setting or [])
    }
    settings = validate(CameraSettings, chosen | {"device": camera or _only_camera()}, "--set")
    with contextlib.closing(open_camera(settings)) as opened:
        count = 1 if isinstance(opened, FileCamera) else _WARM_UP_FRAMES
        frames = [opened.read().frame for _ in range(count)][-AIM_FRAMES:]
    report = (
        inspect_tray(frames, Reader()) if settings.view == "above" else inspect_rig(frames, Reader(), cup_mm)
    )
    if as_json:
        print(report.model_dump_json())
    else:
        for check in report.checks:
            mark = typer.style("ok  ", fg="green") if check.passed else typer.style("MEND", fg="red")
            typer.echo(f"{mark}  {check.name:<10}  {check.measured}")
            if check.advice:
                typer.echo(f"{'':18}{check.advice}")
        typer.echo("The rig passes." if report.passed else "The rig does not pass yet.")
    raise typer.Exit(0 if report.passed else 1)


def _only_camera() -> str:
    from vision.cameras import CameraError, list_cameras
    from vision.cameras.devices import why_none

    devices = [found.device for found in list_cameras()]
    if not devices:
        raise CameraError(f"{why_none()} An image will do too: slamcup aim frame.jpg")
    if len(devices) > 1:
        raise CameraError(f"There are several cameras. Name one of: {', '.join(devices)}")
    return devices[0]
