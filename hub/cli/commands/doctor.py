from pathlib import Path
from typing import Annotated

import typer

from hub.cli.options import AsJson, SettingsFile


def command(
    context: typer.Context,
    settings: SettingsFile = None,
    slam: Annotated[bool, typer.Option("--slam", help="Have each cup rattled, slammed and lifted.")] = False,
    bundle: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Save a ZIP file for a bug report, with no secret or picture in it."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check this machine, its cups and cameras and its table, and say how to mend each fault.

    Exits 0 if there is nothing to mend, and 1 if there is.
    """
    import json

    from hub.folders import default_path
    from hub.tools.doctor.bundle import refuse_to_replace, write_bundle
    from hub.tools.doctor.findings import Finding
    from hub.tools.doctor.report import as_document, as_text, examine, to_mend
    from hub.tools.limits import ToolLimits
    from hub.tools.prompts import wrap

    def tell(text: str) -> None:
        typer.echo(wrap(text), err=True)

    if bundle:
        refuse_to_replace(bundle)
    findings: list[Finding] = []
    for finding in examine(settings, tell if slam else None, context.ensure_object(ToolLimits)):
        if not as_json:
            typer.echo(as_text(finding, findings[-1] if findings else None))
        findings.append(finding)
    faults = to_mend(findings)
    if as_json:
        print(json.dumps(as_document(findings)))
    else:
        print(f"\n{faults} thing{'s' * (faults > 1)} to mend." if faults else "\nNothing to mend.")
    if bundle:
        write_bundle(bundle, findings, settings or default_path())
        tell(f"The bundle is {bundle}. It holds no password, key or picture.")
    raise typer.Exit(1 if faults else 0)
