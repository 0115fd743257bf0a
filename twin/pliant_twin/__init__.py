"""Everything that runs on MuJoCo: the twin, evaluation, calibration and training."""
