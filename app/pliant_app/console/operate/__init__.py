"""The Operate view: the robot as it is now, and the means to move it."""
