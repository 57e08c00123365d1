"""Random ids for duels, asks and the like."""

import secrets


def fresh_id() -> str:
    """Never from the seeded dice, so that no two runs share one."""
    return secrets.token_hex(8)
