"""Times the work of a `pliant` command, such as `export IN.h5 -o OUT.csv`, when Review starts it."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from pliant_app.console.launch import make_application
from pliant_app.console.review import ReviewView
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import BUILT_IN


def time_task(command: str, source: Path, output: Path) -> float:
    """Return the seconds from the request until its result is shown. A video covers the first 10 s."""
    app, view = make_application(), ReviewView()

    def wait_until(condition: Callable[[], object]) -> None:
        while not condition():
            if view.jobs.property("role") == "notice-error":
                raise PliantError(view.jobs.message.text())
            app.processEvents()
            time.sleep(0.005)

    if command != "import":
        view.open_session(source)
        wait_until(lambda: view.playback.tracks)
        view.playback.select_range(0.0 if output.suffix == ".mp4" else None, 10.0)
    operations, started = view.operations, time.perf_counter()
    match command:
        case "import":
            operations.import_log(source, robot=BUILT_IN)
        case "report":
            operations.write_report([source], None, output)
        case "dataset":
            operations.export_dataset([source], output, cameras=())
        case "estimate":
            operations.estimate_forces()
        case _:
            operations.export_session(output)
    wait_until(
        lambda: (
            not view.jobs.is_busy and view.playback.tracks and view.jobs.property("role") != "notice-error"
        )
    )
    elapsed_s = time.perf_counter() - started
    view.shutdown()
    return elapsed_s


if __name__ == "__main__":
    print(time_task(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[4])))
