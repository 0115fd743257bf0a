"""Teleoperation: input devices, which send intents to the controller."""
