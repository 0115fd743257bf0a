"""The analytical whole-body impedance controller. It supervises the policy's reward and is never cloned."""

from pliant_core.reference.controller import Reference, ReferenceController
from pliant_core.reference.goal import Goal, site_stiffness, supports
from pliant_core.reference.tank import EnergyTank

__all__ = ["EnergyTank", "Goal", "Reference", "ReferenceController", "site_stiffness", "supports"]
