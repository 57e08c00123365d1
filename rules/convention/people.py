"""Who is who. A person is an id, `who`, and a name is only a way of finding one.

A newcomer's id is worked out from the name that they first give, so that machines agree on it even while
they cannot hear each other. From then on it is theirs whatever they are called, and their name may pass on.
"""

from collections.abc import Mapping
from functools import lru_cache

from rules.convention import names
from rules.wire.hall import Alias, Person


@lru_cache(8192)  # Every queue is reported afresh with each heartbeat.
def _person(who: str, name: str) -> Person:
    return Person(who=who, name=name)


class People:
    """Finds the person behind a name, and the name to show for a person, after the organiser's changes."""

    def __init__(self, aliases: Mapping[str, Alias]) -> None:
        self.aliases = aliases
        self._renamed = {names.digest(alias.name): who for who, alias in aliases.items() if alias.name}
        self.merged: dict[str, set[str]] = {}  # Every id of each person who has several.
        for who in aliases:
            if (survivor := self._survivor(who)) != who:
                self.merged.setdefault(survivor, {survivor}).add(who)

    def named(self, typed: str) -> Person:
        """Whoever is meant by this name now. They may be new."""
        name = names.tidy(typed)
        who = self._survivor(self.bearer_of(name))
        return Person(who=who, name=self.aliases[who].was if who in self.aliases else name)

    def bearer_of(self, name: str) -> str:
        """The id that a name leads to, before any merge."""
        who = names.digest(name)
        if who in self._renamed:
            return self._renamed[who]
        while who in self.aliases and self.aliases[who].vacated:
            who = names.digest(who)
        return who

    def alias_of(self, person: Person) -> Alias:
        return self.aliases.get(person.who) or Alias(was=person.name, name=None)

    def removals(self, who: str) -> int:
        """How often the organiser has taken them out of the queues."""
        return self.aliases[who].removals if who in self.aliases else 0

    def name_of(self, who: str, given: str) -> str:
        alias = self.aliases.get(self._survivor(who)) if who in self.aliases else None
        return alias.name or alias.was if alias else given

    def shown(self, person: Person) -> Person:
        """Every name goes through here, or through `name_of`, on its way to a page or a duel."""
        who, name = person.who, person.name
        return _person(who, self.name_of(who, name) if who in self.aliases else name)

    def _survivor(self, who: str) -> str:
        chain = [who]
        while (alias := self.aliases.get(chain[-1])) and alias.same_as:
            if alias.same_as in chain:  # Two organisers, out of touch, merged a pair each way.
                return min(chain[chain.index(alias.same_as) :])
            chain.append(alias.same_as)
        return chain[-1]
