"""The robot, its control law and its link. Nothing here imports MuJoCo, Qt or torch."""
