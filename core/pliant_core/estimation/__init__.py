"""What the model infers from the readings, beside any policy: base state, contact forces and tare."""
