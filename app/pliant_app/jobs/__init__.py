"""Training jobs: detached, low in priority, one at a time, reporting through their run directories."""

from pliant_app.jobs.job import (
    Job,
    TrainingRequest,
    build_request,
    has_training_dependencies,
    list_jobs,
    start_job,
)
from pliant_app.jobs.policies import PolicyEntry, list_policies

__all__ = [
    "Job",
    "PolicyEntry",
    "TrainingRequest",
    "build_request",
    "has_training_dependencies",
    "list_jobs",
    "list_policies",
    "start_job",
]
