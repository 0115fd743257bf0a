"""The link between a controller and an endpoint, as docs/protocol.md describes it."""
