from pathlib import Path
from typing import Annotated

import typer

START, END = "<!-- Written by `slamcup schemas`. -->", "<!-- End of the topics. -->"


def command(folder: Annotated[Path, typer.Argument(help="Gets mqtt.md and schemas/.")]) -> None:
    """Write the table of MQTT topics, and a JSON Schema for each message."""
    from hub.errors import HubError
    from rules.wire.reference import schemas, topic_table

    page = folder / "mqtt.md"
    try:
        before, _, rest = (page.read_text(encoding="utf-8") if page.exists() else "").partition(START)
        after = rest.partition(END)[2] or "\n"
        files = {folder / "schemas" / name: text for name, text in schemas().items()}
        files[page] = f"{before}{START}\n\n{topic_table()}\n\n{END}{after}"
        (folder / "schemas").mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            path.write_text(text, encoding="utf-8", newline="\n")
    except (OSError, UnicodeDecodeError) as fault:
        raise HubError(f"Cannot write to {folder}: {fault}. Choose another folder.") from None
    print(f"Wrote {page} and {folder / 'schemas'}.")
