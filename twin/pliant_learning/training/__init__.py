"""Both stages of training: rollouts, updates and the outer loop."""
