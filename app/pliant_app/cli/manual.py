"""`pliant manual`."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command("manual")
def show_manual(
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write the site to this new directory instead.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open it in the web browser.")] = True,
    parent: Annotated[int | None, typer.Option(min=1, hidden=True)] = None,
) -> None:
    """Serve the manual as a searchable site on this computer, until Ctrl-C."""
    import threading
    import webbrowser

    from pliant_app import manual
    from pliant_core.link.ending import Ending

    if output:
        print(manual.build_site(output))
        return
    should_exit = Ending(parent)
    with manual.open_site_server() as server:
        print(url := f"http://127.0.0.1:{server.server_port}/", flush=True)
        if browser:  # A text browser blocks until it is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        while not should_exit():
            server.handle_request()
