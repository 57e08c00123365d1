"""Pictures of dice on a deck or a table, for the simulator and for training."""

from vision.render.placing import Toss
from vision.render.rig import Rig
from vision.render.scene import Rendering, render

__all__ = ["Rendering", "Rig", "Toss", "render"]
