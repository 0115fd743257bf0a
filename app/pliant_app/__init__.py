"""The command line, the console and background jobs."""
