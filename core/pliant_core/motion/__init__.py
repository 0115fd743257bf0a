"""The sources of a whole-body reference: the gait, and the inverse kinematics of the limbs."""
