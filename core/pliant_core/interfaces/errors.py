"""The base of every error that Pliant explains to its user."""


class PliantError(Exception):
    """A failure whose message names the cause; the command line prints it and exits with status 2."""
