"""Guided trials that the controller runs, on the twin and on hardware alike."""
