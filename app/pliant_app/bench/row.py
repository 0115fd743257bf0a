"""One line of the benchmark's table."""

from dataclasses import dataclass

HEADER = "| what | measured | peer or floor | ratio | goal |\n|---|---|---|---|---|"


@dataclass(frozen=True, kw_only=True)
class Row:
    """A measured value, with its baseline and goal."""

    name: str
    value: float
    unit: str
    peer: str = ""
    """What `peer_value` is: a peer or a floor, measured in the same run and in the same unit."""
    peer_value: float | None = None
    goal: str = ""

    def format_markdown(self) -> str:
        """Return the row as a line of the table under `HEADER`."""
        peer = ratio = ""
        if self.peer_value:
            peer, ratio = (
                f"{self.peer}: {_format_number(self.peer_value)}",
                f"{self.value / self.peer_value:.2f} ×",
            )
        return f"| {self.name} | {_format_number(self.value)} {self.unit} | {peer} | {ratio} | {self.goal} |"


def _format_number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
