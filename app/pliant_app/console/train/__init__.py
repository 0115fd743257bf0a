"""The Train view: jobs, their curves, and the policies that they made."""
