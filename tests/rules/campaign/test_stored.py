"""`documents.json` holds the campaign's documents as 0.2.0 stores them. Never make it again."""

import json
from pathlib import Path

from rules.campaign.changes import CAUSES
from rules.campaign.characters import ROSTER, character_after
from rules.campaign.choices import CHOICES, ENCOUNTERS
from rules.campaign.following import FOLLOWED

STORED = json.loads(Path(__file__).with_name("documents.json").read_text(encoding="utf-8"))


def opened(collection):
    rows = (row for row in STORED if row["collection"] == collection.name)
    return {it["name"]: collection.format.parse(it["body"], it["version"], "The sample") for it in rows}


def test_a_stored_campaign_opens_whole():
    ((key, sheet),) = opened(ROSTER).items()
    changes = [it for cause in opened(CAUSES).values() for it in cause.changes if it.character == key]
    ed = character_after(key, sheet, changes)
    assert (ed.name, ed.revision, ed.hp, ed.luck, ed.gun_states[".44 Army"].loaded) == ("Eddie", 2, 8, 45, 5)
    assert opened(ENCOUNTERS)["ambush"].picks[0].copy_named == "Ed 1"
    assert opened(CHOICES)["saloon"].choices.players[0].owns_in == {"d20": (6, 20)}
    assert opened(FOLLOWED)["journal"] > 0
