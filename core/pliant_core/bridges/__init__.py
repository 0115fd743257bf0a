"""Drivers that put real robots on the link. They import no Qt, MuJoCo or torch."""
