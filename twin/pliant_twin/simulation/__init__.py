"""The twin: a simulated robot, with or without the link in front of it."""
