"""Camera set-up: measures a rig from a cup and dice in the middle of its deck, and says what to change."""

from vision.aim.report import AimCheck, Report, inspect_rig, inspect_tray, light_fault

__all__ = ["AimCheck", "Report", "inspect_rig", "inspect_tray", "light_fault"]
