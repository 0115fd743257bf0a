"""The CURVE keys that secure every non-loopback socket."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import zmq.auth

from pliant_core.files import check_output
from pliant_core.link.messages import LinkError
from pliant_core.workspace import ensure_directory, get_workspace

Role = Literal["server", "client"]


def get_keys_directory() -> Path:
    """Return the workspace's key directory, which may not exist yet."""
    return get_workspace() / "keys"


def has_keys() -> bool:
    """Return whether this workspace has the client's secret key."""
    return (get_keys_directory() / "client.key_secret").is_file()


def create_keys(replace: bool = False) -> bool:
    """Create server and client key pairs, unless the workspace has keys; return whether they were created."""
    directory = ensure_directory("keys")
    if any(directory.glob("*.key*")) and not replace:
        return False
    for existing in directory.glob("*.key*"):
        check_output(existing, replace=True)
    directory.chmod(0o700)
    mask = os.umask(0o077)
    try:
        for role in ("server", "client"):
            zmq.auth.create_certificates(directory, role)
    finally:
        os.umask(mask)
    return True


def read_key(role: Role, secret: bool) -> bytes:
    """Return one half of a key pair, in Z85, and make the keys unreadable to other users."""
    path = get_keys_directory() / f"{role}.key{'_secret' if secret else ''}"
    with suppress(OSError):  # A copy may have lost its permissions. A read-only one must still send STOP.
        get_keys_directory().chmod(0o700)
    try:
        key = zmq.auth.load_certificate(path)[secret]
    except OSError:
        raise LinkError(
            f"An address beyond loopback needs keys, and {path} is missing. "
            "Run `pliant keys` on one machine and copy its keys directory to the others."
        ) from None
    except ValueError, IndexError:
        key = None
    if key is None or len(key) != 40:
        raise LinkError(f"{path} is damaged. Copy it again, or run `pliant keys --replace`.")
    return key
