"""The base of whatever a page posts."""

from pydantic import ConfigDict

from rules.validation import Strict


class Posted(Strict):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a body whose schema is built late.
