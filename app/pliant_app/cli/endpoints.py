"""Commands that start, stop and check endpoints."""

import os
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from pliant_app.cli.options import DEFAULT_ROBOT, AsJson, FloorName, RobotName, Seed, TaskFiles, print_json
from pliant_core.interfaces.errors import PliantError

commands = typer.Typer()
bridge = typer.Typer(help="Put a real robot on the link.", no_args_is_help=True)
commands.add_typer(bridge, name="bridge")

Bind = Annotated[
    str, typer.Option(help="Where to listen; port * takes a free one. Beyond loopback needs keys.")
]


@commands.command("twin")
def serve_twin(
    bind: Bind = "tcp://127.0.0.1:7450",
    lockstep: Annotated[bool, typer.Option("--lockstep", help="Advance one tick per command.")] = False,
    seed: Seed = 0,
    randomise: Annotated[bool, typer.Option("--randomise", help="Draw the physics from the seed.")] = False,
    profile: Annotated[Path | None, typer.Option(help="A twin profile from `pliant calibrate`.")] = None,
    floor: FloorName = "level",
    task_files: TaskFiles = None,
    parent: Annotated[int | None, typer.Option(min=1, help="End when this process does.")] = None,
    robot: RobotName = DEFAULT_ROBOT,
    as_json: AsJson = False,
) -> None:
    """Serve a simulated robot on the link."""
    os.environ["MUJOCO_GL"] = (
        "disable"  # It draws nothing, and looking for OpenGL starts another interpreter.
    )
    from pliant_core.link.ending import Ending
    from pliant_core.link.endpoint import Endpoint
    from pliant_core.priority import enable_real_time
    from pliant_core.robot import load_robot
    from pliant_core.robot.calibration import NOMINAL, load_calibration
    from pliant_twin.scenes.catalog import load_scenes
    from pliant_twin.simulation.twin import TWIN_WATCHDOG_S, TwinDriver, make_plant

    ending, loaded_robot = Ending(parent), load_robot(robot)
    load_scenes()  # A plug-in is loaded, or refused, before the robot moves.
    physics = load_calibration(profile, loaded_robot) if profile else NOMINAL
    driver = TwinDriver(make_plant(loaded_robot, physics, seed, randomise, floor))
    with Endpoint(driver, bind, lockstep=lockstep, watchdog_s=TWIN_WATCHDOG_S) as endpoint:
        _print_address(f"The twin of {loaded_robot.name}", endpoint.url, as_json)
        if not lockstep:
            enable_real_time()
        endpoint.run(ending)


@bridge.command("unitree")
def serve_unitree(
    interface: Annotated[str, typer.Option(help="The network interface of the robot, such as eth0.")] = "",
    domain: Annotated[int, typer.Option(min=0, max=232, help="The DDS domain.")] = 0,
    bind: Bind = "tcp://127.0.0.1:7451",
    machine: Annotated[int, typer.Option(min=0, max=255, help="The robot's mode_machine.")] = 6,
    watchdog: Annotated[float, typer.Option(min=0.02, max=1, help="Seconds of silence that stop it.")] = 0.1,
    robot: RobotName = DEFAULT_ROBOT,
    as_json: AsJson = False,
) -> None:
    """Serve a Unitree H1-2. Start on its remote grants control, and Select stops it."""
    import signal

    from pliant_core.bridges.unitree.bus import Bus
    from pliant_core.bridges.unitree.driver import UnitreeDriver
    from pliant_core.link.ending import Ending
    from pliant_core.link.endpoint import Endpoint
    from pliant_core.priority import enable_real_time
    from pliant_core.robot import load_robot

    if not watchdog > 0:
        raise PliantError(f"--watchdog is {watchdog}; it must be 0.02 to 1 s.")
    with (
        closing(Bus(interface, domain)) as bus,
        UnitreeDriver(load_robot(robot), bus, machine, watchdog) as driver,
        Endpoint(driver, bind, watchdog_s=watchdog) as endpoint,
    ):
        ending = Ending()
        _print_address(f"The bridge to {driver.robot.name}", endpoint.url, as_json)

        def is_finished() -> bool:
            if ending.signal in (signal.SIGINT, signal.SIGHUP) and endpoint.authority.balancing:
                ending.signal = None
                with suppress(OSError):  # After a hang-up there is no terminal to print to.
                    print("The robot is balancing. Hoist it first, or use `pliant stop`.", file=sys.stderr)
            return ending()

        enable_real_time()
        endpoint.run(is_finished)


@commands.command("doctor")
def run_checks(
    connect: Annotated[str | None, typer.Option(help="Check this endpoint instead; it is not moved.")] = None,
    robot: RobotName = DEFAULT_ROBOT,
    as_json: AsJson = False,
) -> None:
    """Check this machine, or an endpoint against the protocol. The exit status is 1 if a check fails."""
    if connect:
        from pliant_core.link.conformance import check_endpoint
        from pliant_core.robot import load_robot

        checks = check_endpoint(connect, load_robot(robot))
    else:
        from pliant_app.doctor import check_machine

        checks = check_machine()
    passed = all(check.verdict != "fail" for check in checks)
    if as_json:
        print_json({"ok": passed, "checks": checks})
    else:
        width = max(len(check.name) for check in checks)
        for check in checks:
            detail = "".join(character if character.isprintable() else " " for character in check.detail)
            print(f"{check.verdict:4}  {check.name:{width}}  {detail}")
    raise typer.Exit(0 if passed else 1)


@commands.command("stop")
def stop_robots(
    connect: Annotated[
        list[str] | None,
        typer.Option(help="An endpoint; repeat for several.", show_default="every one known to be in use"),
    ] = None,
    reason: Annotated[str, typer.Option(help="Shown as the endpoint's fault.")] = "pliant stop",
    as_json: AsJson = False,
) -> None:
    """Damp the motors and latch, without the controller. A robot that is not hoisted will fall."""
    from pliant_core.link.stop import stop_endpoints

    stopped = []
    for url in stop_endpoints(connect, reason):
        stopped.append(url)
        if not as_json:
            print(f"Stopped {url}", flush=True)
    if as_json:
        print_json({"stopped": stopped})


@commands.command("fault")
def inject_fault(
    kind: Annotated[str, typer.Argument(help="The fault, such as imu-frozen or lifted; none clears it.")],
    joint: Annotated[str, typer.Option(help="The affected joint.", show_default="the left knee")] = "",
    connect: Annotated[str, typer.Option(help="The twin.")] = "tcp://127.0.0.1:7450",
    robot: RobotName = DEFAULT_ROBOT,
) -> None:
    """Give a running twin a fault, to rehearse the response."""
    from pliant_core.link.client import LinkClient
    from pliant_core.link.messages import Fault
    from pliant_core.robot import load_robot

    with LinkClient(connect, "fault", load_robot(robot).joints) as link:
        link.request(Fault("" if kind == "none" else kind, joint))


@commands.command("keys")
def make_keys(
    replace: Annotated[bool, typer.Option("--replace", help="Make new keys, and void the old.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make the keys that any address beyond loopback needs."""
    from pliant_core.link.keys import create_keys, get_keys_directory

    created = create_keys(replace)
    if as_json:
        print_json({"folder": get_keys_directory(), "created": created})
        return
    print(f"{'Made keys' if created else 'Kept the keys'} in {get_keys_directory()}")
    print("Copy that directory into the workspace of each other machine. Whoever has it can move the robot.")


def _print_address(subject: str, url: str, as_json: bool) -> None:
    if as_json:
        print_json({"url": url})
    else:
        print(f"{subject} listens at {url}. Ctrl-C ends it.")
    sys.stdout.flush()
