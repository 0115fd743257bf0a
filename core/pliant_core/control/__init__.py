"""The controller: its modes, its process, and its client protocol."""
