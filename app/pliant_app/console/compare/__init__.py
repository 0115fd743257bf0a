"""The Compare view: robot beside twin, two policies under one push, and calibration."""
