"""The robot's DDS topics, on one network interface."""

import socket
from xml.sax.saxutils import quoteattr

import numpy as np

from pliant_core.bridges.unitree.dds import DdsError, Participant
from pliant_core.bridges.unitree.wire import BMS_STATE, LOW_COMMAND, LOW_STATE
from pliant_core.interfaces.errors import PliantError

COMMAND_TOPIC, STATE_TOPIC, BATTERY_TOPIC = "rt/lowcmd", "rt/lowstate", "rt/lf/bmsstate"
LOOPBACK = ("lo", "lo0")


def build_domain_config(interface: str) -> str:
    """Return Cyclone's configuration. On loopback multicast is off, so that nothing leaves the machine."""
    is_loopback = interface in LOOPBACK
    peers = '<ParticipantIndex>auto</ParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers>'
    return (
        '<CycloneDDS><Domain Id="any"><General>'
        f"<Interfaces><NetworkInterface name={quoteattr(interface)}/></Interfaces>"
        f"<AllowMulticast>{'false' if is_loopback else 'default'}</AllowMulticast>"
        f"</General><Discovery>{peers if is_loopback else ''}</Discovery></Domain></CycloneDDS>"
    )


class Bus:
    """Each reader keeps only its newest sample, and none blocks."""

    def __init__(self, interface: str, domain: int) -> None:
        interfaces = [name for _, name in socket.if_nameindex()]
        if interface not in interfaces:
            problem = f'No network interface "{interface}"' if interface else "Name the robot's --interface"
            raise PliantError(f"{problem}; choose from {', '.join(interfaces)}.")
        try:
            self.participant = participant = Participant(domain, build_domain_config(interface))
        except DdsError as error:
            raise PliantError(f"Cannot join DDS domain {domain} on {interface}; is it up? {error}") from error
        command_topic = participant.create_topic(COMMAND_TOPIC, "LowCmd_")
        self._command_writer = participant.create_writer(command_topic)
        self._command_reader = participant.create_reader(command_topic)
        self._state_reader = participant.create_reader(participant.create_topic(STATE_TOPIC, "LowState_"))
        self._battery_reader = participant.create_reader(participant.create_topic(BATTERY_TOPIC, "BmsState_"))

    def write_command(self, command: np.ndarray) -> None:
        """Send the motors a command from `wire.pack_command`."""
        self.participant.write_sample(self._command_writer, command)

    def take_state(self) -> np.ndarray | None:
        """Return the newest state since the last call, as an array of one `wire.LOW_STATE`."""
        return self.participant.take_sample(self._state_reader, LOW_STATE)

    def has_foreign_command(self) -> bool:
        """Return whether another participant has commanded the motors since the last call."""
        return self.participant.take_sample(self._command_reader, LOW_COMMAND) is not None

    def take_battery_pct(self) -> float | None:
        """Return the charge, if it has been reported since the last call."""
        sample = self.participant.take_sample(self._battery_reader, BMS_STATE)
        return None if sample is None else float(sample["soc"][0])

    def close(self) -> None:
        """Leave the DDS domain."""
        self.participant.close()
