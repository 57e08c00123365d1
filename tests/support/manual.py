"""The pages of the manual, parsed as a Markdown viewer parses them."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("hardware/**/*.md")])


@cache
def _blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def _tokens(page, *types):
    return [token for block in _blocks(page) for token in block.children or [block] if token.type in types]


def code(page):
    """The text of each code block and inline span, diagrams aside."""
    found = _tokens(page, "fence", "code_block", "code_inline")
    return [token.content for token in found if token.info != "mermaid"]


def links(page):
    return [token.attrGet("href") or token.attrGet("src") for token in _tokens(page, "link_open", "image")]


def anchors(page):
    """Its headings' anchors, as GitHub makes them."""
    blocks = _blocks(page)
    titles = [blocks[at + 1].content for at, block in enumerate(blocks) if block.type == "heading_open"]
    slugs = Counter(re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles)
    return {f"{slug}-{repeat}" if repeat else slug for slug in slugs for repeat in range(slugs[slug])}
