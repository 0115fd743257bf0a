"""Commands that control a robot, and that run its guards over a recording."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pliant_app.cli.options import (
    DEFAULT_ROBOT,
    AsJson,
    CalibrationFile,
    Cameras,
    FloorName,
    PolicyDirectory,
    RobotName,
    Seed,
    TaskFiles,
    print_json,
)
from pliant_core.interfaces.errors import PliantError

if TYPE_CHECKING:
    from pliant_app.headless import RunResult

commands = typer.Typer()
POSTURE_HOLD_S = 6.0


@commands.command("run")
def run_headless(
    connect: Annotated[
        str | None, typer.Option(metavar="URL", help="An endpoint.", show_default="a twin of its own")
    ] = None,
    engage: Annotated[
        bool,
        typer.Option(
            "--engage",
            help="Arm the endpoint; this is your word that the tether is on and the power cut in reach. "
            "Without it, a connected robot is only watched.",
        ),
    ] = False,
    task: Annotated[str | None, typer.Option(metavar="NAME", help="A task to run, record and score.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A parameter of the task.")
    ] = None,
    task_files: TaskFiles = None,
    lockstep: Annotated[bool, typer.Option("--lockstep", help="Run its own twin as fast as it can.")] = False,
    seed: Seed = 0,
    duration: Annotated[float | None, typer.Option(metavar="S", help="End this long after engaging.")] = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Record a session.")] = None,
    repeat: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Run N trials, each a session in the library.")
    ] = None,
    condition: Annotated[
        str, typer.Option(metavar="NAME", help="Label the sessions, for `pliant report`.")
    ] = "",
    cameras: Cameras = None,
    operator: Annotated[str | None, typer.Option(help="For the session.", show_default="your login")] = None,
    notes: Annotated[str, typer.Option(help="For the session.")] = "",
    hand_stiffness: Annotated[float | None, typer.Option(metavar="K", help="N/m.")] = None,
    pelvis_stiffness: Annotated[float | None, typer.Option(metavar="K", help="N/m, vertically.")] = None,
    velocity: Annotated[
        tuple[float, float, float], typer.Option(metavar="VX VY WZ", help="Walk: m/s, m/s and rad/s.")
    ] = (0.0, 0.0, 0.0),
    follow: Annotated[bool, typer.Option("--follow", help="Walk where it is pushed or led.")] = False,
    gamepad: Annotated[bool, typer.Option("--gamepad", help="Take a gamepad's input.")] = False,
    poses: Annotated[str | None, typer.Option(metavar="URL", help="Listen for head and hand poses.")] = None,
    headset: Annotated[bool, typer.Option("--headset", help="Serve the page for a WebXR headset.")] = False,
    headset_address: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Where it is served.", show_default="0.0.0.0:7480")
    ] = None,
    clip: Annotated[Path | None, typer.Option(metavar="FILE", help="Play an imported motion clip.")] = None,
    posture: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Hold floor-reach, lunge, one-leg or kneel for 6 s, and stand up again."
        ),
    ] = None,
    floor: FloorName = "level",
    ideal: Annotated[
        bool,
        typer.Option(
            "--ideal", help="Run a task or a posture on the exact model, not on a mismatched robot."
        ),
    ] = False,
    uncalibrated: Annotated[
        bool, typer.Option("--uncalibrated", help="Give that mismatched robot no simulated calibration.")
    ] = False,
    twin_profile: Annotated[
        Path | None, typer.Option(help="A profile from `pliant calibrate`, for its own twin.")
    ] = None,
    policy: PolicyDirectory = None,
    calibration: CalibrationFile = None,
    robot: RobotName = DEFAULT_ROBOT,
    as_json: AsJson = False,
) -> None:
    """Control a robot with no window, until the task or duration is over, the endpoint stops, or Ctrl-C."""
    import getpass

    from pliant_app import experiments, headless
    from pliant_app.cameras import parse_camera_specs
    from pliant_app.devices import open_devices
    from pliant_app.headset.addresses import get_default_address
    from pliant_app.rig import RigSettings
    from pliant_core.control.intents import Adjust, Drive, StartRecording, StartTask, TakePosture
    from pliant_core.control.plan import Plan
    from pliant_recordings.files import find_videos

    drive = Drive(*velocity, follow) if follow or any(velocity) else None
    _require_trained_range(hand_stiffness=hand_stiffness, pelvis_stiffness=pelvis_stiffness)
    _require_trained_range(forward=velocity[0], sideways=velocity[1], turn=velocity[2])
    for is_invalid, message in (
        (duration is not None and not 0 < duration < math.inf, "--duration must be a positive number."),
        (
            connect and not engage and (task or drive or clip or posture),
            "Moving a connected robot needs --engage.",
        ),
        (
            task and (drive or clip),
            "A task moves the robot itself; leave out --velocity, --follow and --clip.",
        ),
        (
            posture and (task or drive or clip),
            "A posture moves the robot itself; leave out --task, --velocity, --follow and --clip.",
        ),
        (connect and floor != "level", "--floor sets the floor of its own twin; leave out --connect."),
        (clip and drive, "A clip does its own walking; leave out --velocity and --follow."),
        (
            (repeat or 1) > 1 and not (task or duration or clip or posture),
            "--repeat needs a --task, --posture, --clip or --duration to end each trial.",
        ),
        (headset and lockstep, "A headset needs real time; leave out --lockstep."),
        (headset_address and not headset, "--headset-address needs --headset."),
        (
            cameras and record and find_videos(record),
            f"Videos of an earlier {record} exist; Pliant never overwrites.",
        ),
        (
            uncalibrated and calibration,
            "--uncalibrated and --calibration contradict each other; give one of them.",
        ),
        (settings and not task, "--set needs --task."),
        (record and (record.exists() or record.is_symlink()), f"{record} exists; Pliant never overwrites."),
    ):
        if is_invalid:
            raise PliantError(message)

    operator = getpass.getuser() if operator is None else operator
    is_recorded = record or (not task and (repeat or condition or cameras))
    parameters = _parse_parameters(settings or [])
    if task and headset and _has_control_setting(task):
        parameters.setdefault("control", "operator")
    plan = Plan(
        recording=StartRecording(str(record.absolute()) if record else None, task or "", operator, notes)
        if is_recorded
        else None,
        stiffness=Adjust(hand_stiffness=hand_stiffness, pelvis_stiffness=pelvis_stiffness),
        drive=drive,
        task=StartTask(task, parameters, operator, notes, seed) if task else None,
        posture=TakePosture(posture, hold_s=POSTURE_HOLD_S) if posture else None,
        duration_s=duration,
        reset_seed=seed if lockstep and not connect else None,
    )
    is_mismatched = bool(task or posture) and not ideal
    rig = RigSettings(
        connect=connect,
        robot=robot,
        policy=policy,
        engage=engage or not connect,
        lockstep=lockstep,
        seed=seed,
        calibration=calibration,
        floor=floor,
        randomise=is_mismatched,
        simulates_calibration=is_mismatched and not (uncalibrated or connect or calibration or twin_profile),
        twin_profile=twin_profile,
        plan=plan,
        cameras=parse_camera_specs(cameras or ()),
    )
    headset_address = headset_address or (get_default_address() if headset else None)
    with open_devices(robot, gamepad, poses, headset_address, operator) as devices:
        clip_intent = headless.load_clip(robot, clip) if clip else None
        for text in clip_intent.warnings if clip_intent else ():
            _print_line(f"The robot cannot follow all of the clip: {text}")
        if repeat or condition:
            results = experiments.run_trials(rig, repeat or 1, condition, _print_line, devices, clip_intent)
        else:
            results = [headless.run_session(rig, _print_line, devices, clip_intent)]
    if as_json:
        print_json({"condition": condition, "trials": results} if repeat else results[0])
        return
    for result in results:
        _print_result(result)


def _print_result(result: RunResult) -> None:
    print(
        f"{result.outcome.capitalize()} after balancing for {result.balanced_s:g} s. {result.fault}".strip()
    )
    if result.task:
        print(f"{result.task}: {result.task_outcome or 'not started'}")
    if result.posture:
        print(
            f"{result.posture}: {'succeeded' if result.success else 'failed'}, held for {result.held_s:g} s"
        )
    if result.link_error_mm is not None:
        print(f"Mean link error in the pelvis' frame: {result.link_error_mm:.0f} mm")
    for text in result.clip_warnings:
        print(f"Not followed: {text}")
    for name, value in result.scores.items():
        print(f"  {name}: {'none' if value is None else f'{value:.4g}'} (from {result.score_basis[name]})")
    for label, path in (("Session", result.recording), ("Black box", result.black_box)):
        if path:
            print(f"{label}: {path}")


@commands.command("replay")
def replay_recording(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A session, or another lab's log.")],
    policy: PolicyDirectory = None,
    calibration: CalibrationFile = None,
    robot: Annotated[
        str | None,
        typer.Option("--robot", help="Judge by this robot's profile.", show_default="the session's"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run the guards, and the networks where they can, over a recording."""
    from pliant_app.replaying import replay_file

    result = replay_file(file, policy, robot, calibration)
    if as_json:
        print_json(result)
        return
    print(
        f"{result.rows} rows, {result.duration_s:.2f} s: {'tripped' if result.trips else 'no guard tripped'}."
    )
    for trip in result.trips:
        print(f"{trip['time_s']:8.3f} s  {trip['level']}: {trip['text']}")
    if result.networks != "run":
        print(f"The networks were not run: {result.networks}.")
    elif result.estimate_difference_n is not None:
        print(f"This policy's force estimate is {result.estimate_difference_n:.2f} N from the recorded one.")
    if result.unguarded:
        print(f"Not checked, for want of signals: {', '.join(result.unguarded)}.")


@commands.command("controller")
def run_controller(
    connect: Annotated[str, typer.Option(metavar="URL", help="The endpoint.")],
    bind: Annotated[
        str, typer.Option(metavar="URL", help="Where clients attach. Beyond loopback needs keys.")
    ] = "tcp://127.0.0.1:7460",
    connect_timeout_s: Annotated[
        float, typer.Option("--patience", min=0, metavar="S", help="How long to wait for the endpoint.")
    ] = 5,
    policy: PolicyDirectory = None,
    calibration: CalibrationFile = None,
    robot: RobotName = DEFAULT_ROBOT,
    task_files: TaskFiles = None,
    plan: Annotated[str, typer.Option(hidden=True)] = "{}",
    parent: Annotated[int | None, typer.Option(min=1, hidden=True)] = None,
) -> None:
    """Run the controller alone, as on the robot's computer. The console and `run` start one themselves."""
    import msgspec

    from pliant_core.control.plan import Plan
    from pliant_core.control.process import serve_controller
    from pliant_core.link.ending import Ending
    from pliant_core.robot import load_robot

    ending = Ending(parent)

    def is_interrupted() -> bool:
        """Report each signal once: a controller that waits in hold may be taken over and go on."""
        nonlocal ending
        if not ending():
            return False
        ending = Ending()
        return True

    loaded_robot = load_robot(robot)
    decoded_plan = msgspec.json.decode(plan, type=Plan)
    serve_controller(
        loaded_robot,
        connect,
        bind,
        policy,
        decoded_plan,
        calibration_path=calibration,
        is_interrupted=is_interrupted,
        connect_timeout_s=connect_timeout_s,
    )


def _print_line(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def _require_trained_range(**values: float | None) -> None:
    from pliant_core.command import RANGES

    for name, value in values.items():
        low, high = RANGES[name]
        if value is not None and not low <= value <= high:
            option = (
                f"--{name.replace('_', '-')}" if "stiffness" in name else f"The {name} part of --velocity"
            )
            raise PliantError(f"{option} is {value:g}; the policy is trained from {low:g} to {high:g}.")


def _has_control_setting(task_name: str) -> bool:
    from pliant_core.tasks.catalog import load_tasks
    from pliant_core.tasks.task import CONTROL

    task = load_tasks().get(task_name)
    return task is not None and CONTROL in task.parameters


def _parse_parameters(settings: list[str]) -> dict[str, float | str]:
    if malformed := [setting for setting in settings if "=" not in setting]:
        raise PliantError(f'--set takes NAME=VALUE, not "{malformed[0]}".')
    return {
        name.strip(): value.strip() for name, _, value in (setting.partition("=") for setting in settings)
    }
