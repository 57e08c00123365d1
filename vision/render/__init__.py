"""Pictures of dice as a deck's camera sees them, for the simulator and for training."""

from vision.render.placing import Toss
from vision.render.rig import Rig
from vision.render.scene import Shot, render

__all__ = ["Rig", "Shot", "Toss", "render"]
