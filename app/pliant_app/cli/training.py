"""`pliant train`, `pliant jobs` and `pliant evaluate`."""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from pliant_app.cli.options import DEFAULT_ROBOT, AsJson, PolicyDirectory, RobotName, Seed, print_json
from pliant_core.interfaces.errors import PliantError

if TYPE_CHECKING:
    from pliant_learning.runs import RunDirectory

commands = typer.Typer()
PRINT_INTERVAL_S = 15.0


@commands.command("train", context_settings={"allow_extra_args": True})
def run_training(
    context: typer.Context,
    config: Annotated[
        Path | None, typer.Option(help="A TOML file that changes any setting. Other options override it.")
    ] = None,
    print_config: Annotated[
        bool, typer.Option("--print-config", help="Print every setting as TOML, and exit.")
    ] = False,
    stage: Annotated[
        Literal["1", "2", "both"] | None,
        typer.Option(help="1: base and encoder. 2: residual.", show_default="both"),
    ] = None,
    minutes: Annotated[float | None, typer.Option(help="How long to train.", show_default="20")] = None,
    recordings: Annotated[
        list[Path] | None, typer.Option("--from", help="Sessions and motion clips to learn from.")
    ] = None,
    recorded_share: Annotated[
        float | None, typer.Option(help="Share of motions and pushes taken from them.", show_default="0.5")
    ] = None,
    twin: Annotated[Path | None, typer.Option(help="A calibrated twin's profile, to train in.")] = None,
    policy: Annotated[
        Path | None,
        typer.Option(help="The bundle to continue from; with --from, --twin or --stage 2, the shipped one."),
    ] = None,
    reward_files: Annotated[
        list[Path] | None, typer.Option("--reward-file", help="A Python file that adds reward terms.")
    ] = None,
    resume: Annotated[str | None, typer.Option(help="Resume this run, by name or directory.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The run's directory.")] = None,
    variant: Annotated[
        Literal["full", "no-pelvis", "stiff", "upper-body"] | None,
        typer.Option(help="An ablation, for comparisons.", show_default="full"),
    ] = None,
    samples: Annotated[int | None, typer.Option(min=1, help="A budget that replaces --minutes.")] = None,
    threads: Annotated[int | None, typer.Option(min=0, help="Cores to use.", show_default="all")] = None,
    rollouts: Annotated[
        int | None, typer.Option(min=0, help="Pairs on which to evaluate the result.", show_default="100")
    ] = None,
    background: Annotated[bool, typer.Option("--background", help="Queue it as a detached job.")] = False,
    prepare: Annotated[
        bool, typer.Option("--prepare", help="Only create the run's directory, for torchrun.")
    ] = False,
    queued: Annotated[bool, typer.Option("--queued", hidden=True)] = False,
    seed: Annotated[int | None, typer.Option(min=0, help="Seeds all sampling.", show_default="0")] = None,
    robot: Annotated[
        str | None, typer.Option(help="A robot's name or directory.", show_default=DEFAULT_ROBOT)
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train a policy, from simulated data, recordings or both. Ctrl-C pauses at a checkpoint."""
    import msgspec

    from pliant_app.jobs.job import Job, build_request, create_run
    from pliant_app.jobs.worker import run_job
    from pliant_learning.config_file import format_config
    from pliant_learning.runs import RunDirectory, approve_reward_files

    if context.args and not recordings:
        raise PliantError(f"Unexpected {context.args[0]}; recordings follow --from.")
    if resume and config:
        raise PliantError("A resumed run keeps its settings; to change them, pass --config with --policy.")
    if resume:
        run = RunDirectory.find(resume)
        approve_reward_files(map(str, reward_files or ()))
        request = run.read_config()
    elif int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise PliantError(
            "Under torchrun, pass --resume RUN; make the run first with `pliant train --prepare`."
        )
    else:
        request = build_request(
            config,
            robot=robot,
            stage=stage,
            minutes=minutes,
            samples=samples,
            start=policy and str(policy),
            recordings=recordings and list(map(str, [*recordings, *context.args])),
            recorded_share=recorded_share,
            twin=twin and str(twin),
            reward_files=reward_files and list(map(str, reward_files)),
            variant=variant,
            seed=seed,
            threads=threads,
            evaluation_rollouts=rollouts,
        )
    if print_config:
        print_json(msgspec.to_builtins(request)) if as_json else print(format_config(request), end="")
        return
    if not resume:
        run = create_run(request, output)
    if prepare:
        run.update_status(state="paused")
    elif background:
        Job(run).resume()
    else:
        run_job(run, queued, _ProgressPrinter(run).print_progress)
    if not int(os.environ.get("RANK", 0)):
        _print_run(run, as_json)


class _ProgressPrinter:
    def __init__(self, run: RunDirectory) -> None:
        self.run, self.printed_at_s = run, -PRINT_INTERVAL_S

    def print_progress(self, metrics: dict[str, float]) -> None:
        if time.monotonic() - self.printed_at_s >= PRINT_INTERVAL_S:
            self.printed_at_s, status = time.monotonic(), self.run.read_status()
            print(
                f"stage {status.stage} {status.progress:4.0%} {(status.remaining_s or 0) / 60:5.1f} min left  "
                f"{status.samples / 1e6:6.2f} M samples  {metrics['falls_per_10_s']:.2f} falls per 10 s  "
                f"hands {metrics['hand_error_cm']:.1f} cm  force {metrics['force_error_n']:.1f} N",
                file=sys.stderr,
                flush=True,
            )


def _print_run(run: RunDirectory, as_json: bool) -> None:
    status = run.read_status()
    policy = run.bundle if run.bundle.is_dir() else None
    if as_json:
        print_json({"run": run.path, "state": status.state, "samples": status.samples, "policy": policy})
    else:
        print(
            f"The run {run.path} is {status.state}."
            + (f" Use its policy with --policy {policy}" if policy else "")
        )


@commands.command("jobs")
def manage_jobs(
    action: Annotated[Literal["list", "pause", "resume", "cancel", "log"], typer.Argument()] = "list",
    run: Annotated[str | None, typer.Argument(help="A run's name or directory.")] = None,
    as_json: AsJson = False,
) -> None:
    """List training jobs, or pause, resume or cancel one, or print its log."""
    from pliant_app.jobs import Job, list_jobs
    from pliant_learning.runs import RunDirectory

    if action != "list" and run is None:
        raise PliantError(f"Name the run to {action}; `pliant jobs` lists them.")
    chosen = [Job(RunDirectory.find(run))] if run else list_jobs()
    if action == "log":
        print_json({"log": chosen[0].read_log()}) if as_json else print(chosen[0].read_log(), end="")
        return
    if action != "list":
        {"pause": chosen[0].pause, "resume": chosen[0].resume, "cancel": chosen[0].cancel}[action]()
    statuses = {job.name: job.read_status() for job in chosen}
    if as_json:
        print_json({"jobs": statuses})
        return
    for name, status in statuses.items():
        print(
            f"{name}  {status.state:11}  {status.progress:4.0%}  "
            f"{status.samples / 1e6:6.2f} M samples  {status.message}"
        )
    if not statuses:
        print("No training jobs yet; start one with `pliant train --background`.")


@commands.command("evaluate")
def run_evaluation(
    policy: PolicyDirectory = None,
    seed: Seed = 0,
    rollouts: Annotated[int, typer.Option(min=1, max=2000, help="Pairs of rollouts.")] = 100,
    trials: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=200,
            help="Robots per shove, pull, floor, posture and clip.",
            show_default="a tenth of --rollouts",
        ),
    ] = None,
    clips: Annotated[
        list[Path] | None,
        typer.Option("--clip", metavar="FILE", help="A clip to track.", show_default="generated ones"),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(help="Also write the compared rows and the pictures into this directory.")
    ] = None,
    against: Annotated[list[Path] | None, typer.Option(help="A policy to set beside this one.")] = None,
    twin: Annotated[Path | None, typer.Option(help="A calibrated twin's profile, to evaluate in.")] = None,
    ideal: Annotated[bool, typer.Option("--ideal", help="Evaluate on the exact model.")] = False,
    uncalibrated: Annotated[
        bool, typer.Option("--uncalibrated", help="Give the controllers no calibration.")
    ] = False,
    no_residual: Annotated[bool, typer.Option("--no-residual", help="Switch the residual off.")] = False,
    no_encoder: Annotated[
        bool, typer.Option("--no-encoder", help="Estimate forces from the contact fits alone.")
    ] = False,
    robot: RobotName = DEFAULT_ROBOT,
    as_json: AsJson = False,
) -> None:
    """Push a policy at every kind of site on mismatched robots, and score how it yields and what it stays up under."""
    from dataclasses import asdict

    from pliant_core.files import check_output
    from pliant_core.policy.bundle import load_bundle, require_native_policy
    from pliant_core.robot import load_robot
    from pliant_core.robot.calibration import NOMINAL, load_calibration
    from pliant_learning import evaluation
    from pliant_learning.evaluation.concurrency import run_concurrently
    from pliant_learning.evaluation.report import (
        REPORT_FILES,
        format_label,
        format_site_table,
        format_whole_body_table,
        write_report,
    )
    from pliant_learning.evaluation.setup import Conditions
    from pliant_learning.evaluation.whole_body import WholeBodyEvaluation
    from pliant_learning.recorded import read_clip_commands

    trials = rollouts // 10 if trials is None else trials
    if not trials and (clips or (against and not report)):
        raise PliantError(
            f"{'--clip' if clips else '--against without --report'} needs --trials of 1 or more."
        )
    if ideal and twin:
        raise PliantError("--ideal and --twin each choose the robot's physics; give one of them.")
    if (no_residual or no_encoder) and report:
        part = "residual" if no_residual else "encoder"
        raise PliantError(f"--report already has a row without the {part}; leave out --no-{part}.")
    described = load_robot(robot)
    bundle, *others = (load_bundle(directory, described) for directory in (policy, *(against or ())))
    if report:
        require_native_policy(bundle, "--policy with --report (unlike --against)")
    physics = load_calibration(twin, described) if twin else NOMINAL if ideal else None
    for output in [report / name for name in REPORT_FILES] if report else ():
        check_output(output, replace=True, inputs=[twin] if twin else [])
    clip_commands = [read_clip_commands(path, described) for path in clips or ()]
    conditions = Conditions(physics, not uncalibrated, not no_residual, "fits" if no_encoder else "encoder")
    bundles = (bundle, *others) if trials else ()
    measurements: list[Callable[[], Any]] = [
        partial(evaluation.evaluate_policy, described, bundle, rollouts, seed, conditions),
        *(
            partial(WholeBodyEvaluation(described, item, trials, seed, conditions).measure_all, clip_commands)
            for item in bundles
        ),
    ]
    scores, *figures = run_concurrently(measurements)
    whole_body = dict(zip(map(format_label, bundles), figures, strict=True))
    further: dict = {}
    if report:
        further = write_report(
            described,
            bundle,
            scores,
            others,
            report,
            rollouts=rollouts,
            seed=seed,
            conditions=conditions,
            whole_body=whole_body,
            report_step=lambda step: print(f"Running: {step}", file=sys.stderr),
        )
    if as_json:
        details = asdict(scores)
        further |= whole_body.pop(format_label(bundle), {}) | {"against": whole_body, "trials": trials}
        print_json(details.pop("overall") | further | details | {"rollouts": rollouts, "seed": seed})
        return
    print(format_site_table(scores))
    if whole_body:
        print(f"\n{format_whole_body_table(whole_body)}")
    if report:
        print(f"Wrote {report / 'evaluation.md'}.")
