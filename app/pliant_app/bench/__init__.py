"""Benchmarks: each module measures one area."""
