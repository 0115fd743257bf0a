"""The networks in torch, and their conversion to and from a policy bundle."""
