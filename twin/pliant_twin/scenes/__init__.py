"""The objects around the twin during a task, and the simulated partner who handles them."""
