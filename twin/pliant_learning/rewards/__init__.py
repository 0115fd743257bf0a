"""The reward terms, and the input that only the critic sees."""
