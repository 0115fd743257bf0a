"""Many simulated robots with their controllers, stepped together, for training and evaluation."""
