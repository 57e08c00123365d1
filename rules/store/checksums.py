"""SQLite notices a broken page but not a changed letter, so each row carries a checksum of its own."""

import zlib


def checksum(*values: object) -> int:
    """Text counts as its UTF-8 bytes, so that it may be read back either way."""
    crc = 0
    for value in values:
        crc = zlib.crc32(value if isinstance(value, bytes) else str(value).encode(), crc ^ 1)
    return crc


def with_checksum(*values: object) -> tuple[object, ...]:
    return (*values, checksum(*values))


def verify(*row: object) -> None:
    """The row's last value is the checksum of the rest."""
    if checksum(*row[:-1]) != row[-1]:
        raise ValueError("its checksum is wrong")
