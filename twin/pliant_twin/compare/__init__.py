"""Compares a twin with the robot, live or on a recording. It sends the controller no commands."""
