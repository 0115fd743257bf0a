"""Where the headset's server listens, and the addresses at which a headset reaches it."""

import ipaddress
import os
import re
import socket

import psutil

from pliant_core.interfaces.errors import PliantError

ALL_INTERFACES = "0.0.0.0"
DEFAULT_ADDRESS = f"{ALL_INTERFACES}:7480"
ADDRESS_VARIABLE = "PLIANT_HEADSET_ADDRESS"
VIRTUAL_INTERFACE_PREFIXES = ("docker", "br-", "veth", "virbr", "tun", "tap")
WIRELESS_INTERFACE_PREFIX = "wl"


def get_default_address() -> str:
    return os.environ.get(ADDRESS_VARIABLE) or DEFAULT_ADDRESS


def parse_address(text: str) -> tuple[str, int]:
    """Return the IPv4 host and the port of `HOST:PORT`. Port 0 takes a free one."""
    match = re.fullmatch(r"([\w.]+):(\d{1,5})", text.strip())
    try:
        if match and int(match[2]) < 1 << 16:
            return str(ipaddress.IPv4Address(match[1].replace("localhost", "127.0.0.1"))), int(match[2])
    except ValueError:
        pass
    raise PliantError(f'"{text}" is not an IPv4 address with a port; write it like {DEFAULT_ADDRESS}.')


def list_reachable_hosts(host: str) -> list[str]:
    """Return this computer's addresses under `host`, those that a headset most likely shares a network with first."""
    if host != ALL_INTERFACES:
        return [host]
    statistics = psutil.net_if_stats()
    ranked = sorted(
        (
            address.address.startswith("127."),
            name.startswith(VIRTUAL_INTERFACE_PREFIXES),
            not name.startswith(WIRELESS_INTERFACE_PREFIX),
            address.address,
        )
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if address.family == socket.AF_INET and name in statistics and statistics[name].isup
    )
    return [entry[-1] for entry in ranked]
