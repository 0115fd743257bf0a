"""Fits the twin to recorded sessions, and judges the fit on stretches that it has not seen."""
