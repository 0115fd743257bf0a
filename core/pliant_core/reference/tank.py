"""The energy tank: a budget for the parts of the control law that can inject energy."""

from dataclasses import dataclass

from pliant_core.interfaces.arrays import Array


@dataclass(kw_only=True)
class EnergyTank:
    """Damping charges it; stiffness changes and the null-space projection draw on it."""

    step_s: float
    """The time between two solves."""
    floor_j: float = 1.0
    spare_j: float = 10.0
    """The energy above the floor."""
    capacity_j: float = 20.0
    """The maximum of `spare_j`, which bounds the energy that one burst can inject."""
    stiffness: Array | None = None
    """N/m in force at each site, then at the pelvis' height. It lags the goal while the tank is empty."""

    @property
    def energy_j(self) -> float:
        return self.floor_j + self.spare_j

    def withdraw_energy(self, work_j: float) -> float:
        """Withdraw up to `work_j`, and return the fraction that was available. Negative work charges the tank."""
        withdrawn_j = min(work_j, self.spare_j)
        self.spare_j = min(self.spare_j - withdrawn_j, self.capacity_j)
        return withdrawn_j / work_j if withdrawn_j < work_j else 1.0

    def update_stiffness(self, target_stiffness: Array, displacement_squared: Array) -> Array:
        """Move towards `target_stiffness`, withdrawing the energy that this adds to the springs."""
        if self.stiffness is None:
            self.stiffness = target_stiffness
        change = target_stiffness - self.stiffness
        self.stiffness = (
            self.stiffness + self.withdraw_energy(float(change @ displacement_squared) / 2) * change
        )
        return self.stiffness
