"""The one model builder, and the simulated hardware, on which the twin, its replica and the batch stand."""
