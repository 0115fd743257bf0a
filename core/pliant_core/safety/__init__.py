"""Pre-flight checks and guards, which are the same live and over a recording."""
