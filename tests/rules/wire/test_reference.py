import json

from rules.wire.reference import schemas


def test_every_field_of_every_message_is_described():
    fields = {
        f"{part['title']}.{name}": field.get("description")
        for schema in map(json.loads, schemas().values())
        for part in (schema, *schema.get("$defs", {}).values())
        for name, field in part.get("properties", {}).items()
    }
    assert "never passes" in fields["SeatReport.complete"]
    assert [name for name, text in fields.items() if not text] == [], "put a docstring under each"
