"""`pliant install`."""

import sys

import typer

commands = typer.Typer()
install = typer.Typer(help="Install an optional component.", no_args_is_help=True, rich_markup_mode=None)
commands.add_typer(install, name="install")


@install.command("train")
def install_train() -> None:
    """Install PyTorch and the other training libraries: a download of about 3 GB."""
    from pliant_app.install import install_training

    print("Installing the training libraries, about 3 GB.", file=sys.stderr)
    install_training()
    print("Training is installed.")


@install.command("unitree")
def install_unitree() -> None:
    """Install what the Unitree bridge needs: CycloneDDS, with apt-get and sudo, or from CYCLONEDDS_HOME."""
    from pliant_app import install as installer

    installer.install_unitree()
    print("The Unitree bridge is installed.")
