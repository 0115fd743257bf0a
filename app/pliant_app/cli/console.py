"""`pliant console`: the window."""

import math
import os
from pathlib import Path
from typing import Annotated

import typer

from pliant_app.cli.options import (
    DEFAULT_ROBOT,
    CalibrationFile,
    Cameras,
    PolicyDirectory,
    RobotName,
    TaskFiles,
)
from pliant_core.interfaces.errors import PliantError

commands = typer.Typer()


@commands.command("console")
def open_console(
    connect: Annotated[
        str | None, typer.Option(metavar="URL", help="An endpoint's address. It is never engaged for you.")
    ] = None,
    attach: Annotated[
        str | None, typer.Option(metavar="URL", help="The address of a running `pliant controller`.")
    ] = None,
    session: Annotated[Path | None, typer.Option("--open", help="A session to review.")] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Save a picture of the window at the end.")
    ] = None,
    duration: Annotated[
        float | None, typer.Option(metavar="S", help="Close after this many seconds.")
    ] = None,
    mismatch: Annotated[
        int | None,
        typer.Option(metavar="SEED", min=0, help="Its own twin is the mismatched robot of this seed."),
    ] = None,
    robot: RobotName = DEFAULT_ROBOT,
    policy: PolicyDirectory = None,
    calibration: CalibrationFile = None,
    task_files: TaskFiles = None,
    cameras: Cameras = None,
) -> None:
    """Open the window, by default on its own twin."""
    if duration is not None and not 0 < duration < math.inf:
        raise PliantError(f"--duration must be a positive number of seconds, not {duration:g}.")
    if mismatch is not None and (connect or attach):
        raise PliantError("--mismatch chooses the window's own twin; leave out --connect and --attach.")
    if screenshot and not screenshot.parent.is_dir():
        raise PliantError(f"Cannot write {screenshot}: there is no directory {screenshot.parent}.")
    from pliant_app.cameras import parse_camera_specs
    from pliant_app.rig import RigSettings
    from pliant_core.link.sockets import normalize_url
    from pliant_core.robot import load_robot

    # What can be refused is refused here, before a window appears.
    connect, attach = (url and normalize_url(url) for url in (connect, attach))
    loaded = load_robot(robot)
    if screenshot:
        from pliant_app.screenshots import check_screenshot_path

        check_screenshot_path(screenshot)
    if policy:
        from pliant_core.policy.bundle import load_bundle

        load_bundle(policy, loaded)
    if calibration:
        from pliant_core.robot.active_calibration import load_control_calibration

        load_control_calibration(calibration, loaded)
    if session:
        from pliant_recordings import open_session

        open_session(session).close()
    if os.environ.get("DISPLAY") and not os.environ.get("QT_QPA_PLATFORM"):
        from pliant_app.doctor import check_libraries

        *_, libraries = check_libraries()  # Without one of them, Qt aborts the process.
        if libraries.verdict == "fail":
            raise PliantError(f"The window lacks system libraries. {libraries.detail}")
    try:
        from pliant_app.console.launch import run_console
    except ImportError as error:
        raise PliantError(
            f"The window cannot start: {error}. `pliant doctor` says what to install."
        ) from error

    settings = RigSettings(
        connect=connect,
        attach=attach,
        robot=robot,
        policy=policy,
        calibration=calibration,
        seed=mismatch or 0,
        randomise=mismatch is not None,
        twin_uses_calibration=mismatch is None,
        cameras=parse_camera_specs(cameras or ()),
    )
    run_console(settings, session, screenshot, duration)
