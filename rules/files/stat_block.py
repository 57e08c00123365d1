"""Stat blocks as books print them, with their lines broken wherever a PDF breaks them."""

import re
import unicodedata
from collections.abc import Iterator
from copy import deepcopy
from itertools import pairwise

from rules.errors import RulesError
from rules.files.labels import ENGLISH, OTHERS
from rules.files.raw_sheet import MOST_SHEETS, RawSheet
from rules.files.reading import KILOBYTE, one_line
from rules.files.sheet import Edition
from rules.files.stat_block_skills import ENTRY, HEADING, after_last_entry, read_entries
from rules.games.notation import MINUS_SIGNS

LONGEST_TEXT = 200 * KILOBYTE
CLASSIC_LIMIT = 21  # The most that a human has on the classic scale.

_LABELS = {key: f"(?i:{words})|{OTHERS[key]}".replace(" ", r"\s") for key, words in ENGLISH.items()} | {
    "str": "(?i:str)|Strength|ST|FOR|FUE|S|СИЛ|力量",
    "other": "INT|Int|POW|Pow|APP|App|EDU|Edu|MA|ER|IN|BI|POU|ÉDU|POD|APA|MOC|WYG|WYK|P"
    "|MP|PM|MOV|Move|Build|DB",
}
_CORE = ("str", "con", "siz", "dex")
_LABEL = rf"(?<!\w)(?:{'|'.join(_LABELS.values())})(?![^\W\d])"
_NUMBER = r"\d{1,3}(?![\dDd%]|/\d*[Dd]|-g| ?mm)"
_CHARACTERISTIC = re.compile(rf"({_LABEL})\.?\s?[:=]?\s?({_NUMBER}(?: {_NUMBER})*)(?: ?/ ?({_NUMBER}))?")
# A creature's dice stand beside its average, and some books add each number's half and fifth.
_BESIDE = r"\(?\d{1,2}[Dd]\d{1,3}(?: ?[+-] ?\d{1,2})?\)? ?[x×*] ?5\)?"
_CELL = r"[+-]?\d{1,3}(?:[Dd]\d{1,2})?|-|[Nn]one"
_TABLE = re.compile(rf"((?:{_LABEL}\s){{3,15}})((?:[^\n%]{{0,45}}?(?:(?:{_CELL})(?:\s|$)){{3,15}}){{1,600}})")
# Each pattern, and what it becomes, in this order.
_MENDS = {
    r"(?<=[^\W\d_]{2})-\n(?=[a-zà-ÿ])": "",  # A word broken by a hyphen.
    rf" ?{_BESIDE}| char\. averages? rolls?": "",
    r"(?: ?\.){3,}": " ",  # Dots that lead to a number.
    r"(?m)^[-: ]{3,}\n|^(?:-|#+) (?=[^\d\s-])": "",  # Markdown's rules, bullets and headings.
    r"(?<=\d)(?=[A-Z]{2,3}\s?\d)|(?<=[^\W\d]{2})(?=\d{1,3}%)": " ",  # Spaces that were lost.
    r"\b((?:STR|CON|SIZ|DEX)\s\d+)%": r"\1",
}


def is_stat_block(text: str) -> bool:
    return bool(
        re.search(f"{_LABELS['dex']}|{_LABELS['siz']}", text) and _block_starts(_tidy(text[:LONGEST_TEXT]))
    )


def read_stat_blocks(text: str, source: str, edition: Edition | None) -> Iterator[tuple[RawSheet, str]]:
    """Each character, with the place to name in a message."""
    if len(text) > LONGEST_TEXT:
        raise RulesError(f"{source}: paste at most {LONGEST_TEXT:,} characters of stat blocks at a time.")
    text = _tidy(text)
    starts = _block_starts(text)
    if len(starts) > MOST_SHEETS:
        raise RulesError(f"{source} holds more than {MOST_SHEETS} fighters. Split it.")
    headings = [_heading(text, after, before) for after, before in pairwise([0, *starts])]
    ends = [*(place for place, _, _ in headings[1:]), len(text)]
    shared = [RawSheet("Stat block", edition or "7th", name) for _, name, _ in headings]
    for raw, start, end in zip(shared, starts, ends, strict=True):
        read_entries(_CHARACTERISTIC.sub("\n;", text[start:end]), raw)
    for place, (start, (top, name, blurb)) in enumerate(zip(starts, headings, strict=True)):
        # Some books print hit points under the name. A number there may also be prose, so it gives way.
        given = _numbers(text[top if place else 0 : start]) | _numbers(text[start : ends[place]])
        # The rows of a table share the attacks and skills that are printed under the last of them.
        last = next((n for n in range(place, len(starts) - 1) if not text.startswith("\v", ends[n])), -1)
        # A page's number beside one characteristic makes no gang.
        many = min((len(given[key]) for key in ("dex", "siz") if key in given), default=1)
        for member in range(many):
            raw = deepcopy(shared[last])
            raw.name, raw.blurb = f"{name} {member + 1}" if many > 1 else name, blurb
            for key in ("dex", "siz", "con", "hp", "max_hp", "sanity", "luck", "armour"):
                if numbers := given.get(key):
                    setattr(raw, key, numbers[member if len(numbers) >= many else 0])
            if not edition and raw.dex and max(raw.dex, raw.siz or 0, raw.con or 0) <= CLASSIC_LIMIT:
                raw.notes.append("Read as 7th edition. If the book is for a classic edition, say so.")
            yield raw, source


def _tidy(text: str) -> str:
    """Mends ligatures, odd spaces and words broken by a hyphen, and writes a table out as ordinary lines."""
    text = unicodedata.normalize("NFKC", text).translate(MINUS_SIGNS).replace("\u2044", "/")
    text = re.sub("\u00ad\\s*|[\u200b*_|]", lambda it: " " if it[0] in "|*" else "", text)
    text = "\n".join(filter(None, (one_line(line).lstrip("•·> ") for line in text.splitlines())))
    text = re.sub(r"\b(\d{1,3})/(\d\d?)/(\d\d?)\b", _as_percentage, text)
    for pattern, mended in _MENDS.items():
        text = re.sub(pattern, mended, text)
    return _TABLE.sub(_as_lines, text)


def _as_percentage(numbers: re.Match[str]) -> str:
    """A number with its half and fifth, as in "60/30/12"."""
    whole, half, fifth = map(int, numbers.groups())
    return f"{whole}%" if (half, fifth) == (whole // 2, whole // 5) else numbers[0]


def _as_lines(table: re.Match[str]) -> str:
    """Each named row starts with a vertical tab, which nothing else can be by now."""
    labels, rows = re.findall(_LABEL, table[1]), table[2].splitlines()
    if len(table[2].split()) == len(labels):
        rows = [" ".join(table[2].split())]
    lines = []
    for row in rows:
        words = row.split()
        name, numbers = " ".join(words[: -len(labels)]), words[-len(labels) :]
        if len(numbers) < len(labels) or not all(re.fullmatch(_CELL, number) for number in numbers):
            lines.append(row)
            continue
        pairs = " ".join(f"{label} {number}" for label, number in zip(labels, numbers, strict=True))
        lines.append(f"\v{name or len(lines) + 1}\n{pairs}" if name or len(rows) > 1 else pairs)
    return "\n".join(lines) + "\n"


def _characteristics(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for found in _CHARACTERISTIC.finditer(text):
        yield next(key for key, labels in _LABELS.items() if re.fullmatch(labels, found[1])), found


def _block_starts(text: str) -> list[int]:
    """A block starts at a core characteristic that the last has had already, or that follows skills.

    One number with no other beside it is prose, and starts none.
    """
    blocks: dict[int, set[str]] = {}
    keys: set[str] = set()
    core_ends, last_key, last_ends = 0, "other", 0
    for key, found in _characteristics(text):
        if key in _CORE:
            if not blocks or key in keys or _stands_apart(text[core_ends : found.start()]):
                beside = last_key not in _CORE and found.start() - last_ends <= len(", ")
                keys = blocks[found.start()] = {last_key} if beside else set()
            core_ends = found.end()
        keys.add(key)
        last_key, last_ends = key, found.end()
    return [start for start, keys in blocks.items() if len(keys - {"other"}) > 1]


def _numbers(text: str) -> dict[str, list[int]]:
    """The first that the text gives for each characteristic. A gang has several numbers for each."""
    given: dict[str, list[int]] = {}
    for key, found in _characteristics(text):
        if key not in given:
            numbers = list(map(int, found[2].split()))
            halves = numbers[1:] == [numbers[0] // 2, numbers[0] // 5]
            given[key] = numbers[:1] if halves else numbers
            if key == "hp" and found[3]:
                given["max_hp"] = [int(found[3])]
    return given


def _stands_apart(between: str) -> bool:
    return len(between) > 120 or bool(ENTRY.search(re.sub(r"\([^)]*\)", "", between)))


def _heading(text: str, after: int, before: int) -> tuple[int, str, str]:
    """Where the heading above a block starts, its name, and the rest of its line."""
    start = after + after_last_entry(text[after:before]) if after else 0
    lead = text[start:before]
    if row := re.search(r"\v(.*)\n$", lead):
        lines = text[:before].split("\n")
        gang = [it for it, below in pairwise(lines) if below.startswith("\v") and _could_be_a_name(it)]
        numbered = row[1].lstrip("#").isdigit() and gang
        return (
            start + row.start(),
            f"{gang[-1].split(',')[0]} {row[1].lstrip('#')}" if numbered else row[1],
            "",
        )
    if beside := _CHARACTERISTIC.search(lead, lead.rstrip().rfind("\n") + 1):  # As in "Jeb HP 12".
        lead = lead[: beside.start()]
    names = [line for line in re.finditer(r".+", lead) if _could_be_a_name(line[0])]
    if not names and not after:
        names = list(re.finditer(r"^[^\W\d][^:\n]{0,60}$", lead.rstrip()))  # A lone line, in any case.
    if not names:
        return before, "", ""
    # A name is followed by an age if any line is; or else it heads the last run of lines that could be names.
    aged = [it for it in names if re.match(r"(?i).*(?:,.*\b\d\d\b|\s\baged?:? \d)", lead[it.start() :])]
    chosen = names[-1]
    for line in reversed(names):
        if line.end() + 1 == chosen.start() and "," not in chosen[0]:
            chosen = line
    chosen = aged[-1] if aged else chosen
    name, rest = _split_heading(chosen[0])
    above = next((it for it in names if it.end() + 1 == chosen.start() and "," not in it[0]), None)
    if above and " " not in name and above[0].isupper() == name.isupper():  # A name broken across lines.
        return start + above.start(), f"{above[0]} {name}", rest
    return start + chosen.start(), name, rest


def _split_heading(line: str) -> tuple[str, str]:
    name, *rest = re.split(
        r",(?! [JS]r\b)| \(| - |(?i: aged?:? (?=\d))", line.removeprefix("Name:"), maxsplit=1
    )
    return name.strip(" #:"), "".join(rest).strip(" ,").removesuffix(")" if f"{name} (" in line else "")


def _could_be_a_name(line: str) -> bool:
    name, _ = _split_heading(line)
    words = [word.lstrip("\"'“\u2018") for word in name.split()]
    is_sentence = name.endswith(".") and not re.search(r"\b[JS]r\.$", name)
    return (
        0 < len(words) <= 7
        and words[0][:1].isalpha()
        and not words[0][0].islower()
        and sum(word[:1].islower() for word in words) <= 2
        and not (is_sentence or ":" in name or HEADING.fullmatch(name) or _CHARACTERISTIC.search(name))
    )
