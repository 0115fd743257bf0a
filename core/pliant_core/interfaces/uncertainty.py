"""The confidence level of every interval that Pliant shows."""

INTERVAL_FACTOR = 1.96
"""The half-width of a 95% interval, in standard deviations."""
