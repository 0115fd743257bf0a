"""A snapshot of the runs and policies in the workspace. It is read from files, off the GUI thread."""

from dataclasses import dataclass

from pliant_app.jobs import Job, PolicyEntry, list_jobs, list_policies
from pliant_learning.runs import Status


@dataclass(frozen=True)
class JobSnapshot:
    """Every job's status, and the curves and log of one."""

    jobs: dict[str, tuple[Job, Status]]
    policies: list[PolicyEntry]
    detailed_name: str | None
    curves: dict[str, list[float]]
    log: str


def read_snapshot(selected_name: object, in_detail: bool = True) -> JobSnapshot:
    """Read all statuses and, if `in_detail`, the curves and log of `selected_name` or else of the newest job."""
    jobs = {job.name: (job, job.read_status()) for job in list_jobs()}
    name = (str(selected_name) if selected_name in jobs else next(iter(jobs), None)) if in_detail else None
    curves, log = (jobs[name][0].read_curves(), jobs[name][0].read_log()) if name else ({}, "")
    return JobSnapshot(jobs, list_policies() if in_detail else [], name, curves, log)
