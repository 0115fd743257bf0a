"""The window. It is the only part of Pliant that imports Qt."""
