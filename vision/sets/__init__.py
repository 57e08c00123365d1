"""A player's dice: what lies opposite what, their colours, and how the deck comes to know."""

from vision.sets.checking import Mismatch, confirm
from vision.sets.lessons import LESSONS, Lesson, Step, start_lesson
from vision.sets.model import DiceSet

__all__ = ["LESSONS", "DiceSet", "Lesson", "Mismatch", "Step", "confirm", "start_lesson"]
