"""Work that the bridge does for the core."""

from talkboard_core.plans.service import Plans

__all__ = ["Plans"]
