"""The commands and pushes that training samples, or plays back from recordings."""
