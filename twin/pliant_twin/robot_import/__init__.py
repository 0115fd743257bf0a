"""Converts a lab's MJCF or URDF into a robot directory: a normalised model and a checked profile."""
