"""The policies that a user can choose from."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pliant_app.jobs.job import list_jobs
from pliant_core.interfaces.errors import PliantError
from pliant_core.policy.bundle import Manifest, read_manifest
from pliant_core.policy.importing import get_policies_directory
from pliant_resources import get_resource_path


@dataclass(frozen=True)
class PolicyEntry:
    folder: Path
    manifest: Manifest
    """It holds the name, the robot, the evaluation and the lineage."""
    shipped: bool


def list_policies() -> list[PolicyEntry]:
    """Return the shipped policies, the added ones, then those of the workspace's runs, newest first."""
    shipped = sorted(get_resource_path("policies").iterdir())
    entries = []
    for directory in (
        shipped + sorted(get_policies_directory().glob("*")) + [job.run.bundle for job in list_jobs()]
    ):
        with suppress(PliantError):  # A run has none before its first checkpoint.
            entries.append(PolicyEntry(directory, read_manifest(directory), directory in shipped))
    return entries
