"""Data folders as earlier releases wrote them. Never make one again: a new format gets a sample of its own.

Each has 24 duels of every game, with corrections and undos. At the table `saloon` a Draw! between Gary and Ed
waits for Ed's throw. The roster has Marshal Ada Thorne, Zoë Quill (with Old Betsy, from guns.toml) and Slow
Joe. The console has kept the wounds of The Sagebrush Kid, who is ready-made: 8 of 11, with 3 cartridges.
At `corral`, in walk-up, Cat and Dan are on and Jo and Ivy wait. Ann has beaten Bob, now shown as Rob. Eve,
Fay, Gus and Hal are in a bracket. The hub `north` is paired, and Gary has taught dice.
"""

import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

SAMPLES = Path(__file__).parents[1] / "hub" / "samples"


def backup_in_format(version):
    return SAMPLES / f"journal-format-{version}.zip"


def old_data(folder, version=1):
    """Unpacks the table's data folder as `.data` and its paired hub's as `.hub`, without opening either.

    `.keeper`, `.seat`, `.phone`, `.kiosk`, `.visitor` and `.winner` have the link or cookies of a device that
    was let in, and `.reader` a login. `.long_draw`, `.undone_corrections` and `.kept_wounds` are duels' ids.
    """
    beside = json.loads(backup_in_format(1).with_suffix(".json").read_text(encoding="utf-8"))
    for name, text in beside.pop("files").items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    with zipfile.ZipFile(backup_in_format(version)) as archive:
        archive.extractall(folder / "data")
    return SimpleNamespace(data=folder / "data", hub=folder / "hub", **beside)
