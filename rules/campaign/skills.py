"""What a character can roll against."""

from rules.campaign.characters import Character
from rules.games.kit import plain

LUCK, SANITY = "Luck", "Sanity"
# The 7th edition's chances for somebody with no training, for the common skills that a sheet may lack.
BASE_CHANCES = {
    "Spot Hidden": 25,
    "Listen": 20,
    "Psychology": 10,
    "Library Use": 20,
    "Stealth": 20,
    "Track": 10,
    "Climb": 20,
    "Jump": 20,
    "Swim": 20,
    "Throw": 20,
    "Ride": 5,
    "First Aid": 30,
    "Navigate": 10,
    "Charm": 15,
    "Fast Talk": 5,
    "Intimidate": 15,
    "Persuade": 10,
    "Natural World": 10,
    "Occult": 5,
}


def rollable(character: Character) -> dict[str, int]:
    """Luck, Sanity and characteristics first, and then every skill by name."""
    untrained = BASE_CHANCES | {"Dodge": character.dex * 5 // 2}
    usual = {plain(name): name for name in untrained}
    skills = untrained | {usual.get(plain(name), name): total for name, total in character.all_skills.items()}
    first = {
        LUCK: character.luck,
        SANITY: character.sanity,
        "DEX": character.dex * 5,
        "CON": character.con and character.con * 5,
    }
    known = {name: total for name, total in first.items() if total is not None}
    return known | {name: skills[name] for name in sorted(skills, key=plain) if name not in known}
