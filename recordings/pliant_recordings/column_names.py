"""The names and units of columns in foreign files."""

import re

TIME_NAMES = ("time_s", "time", "time_t", "t", "timestamp", "timestamps", "times", "stamp", "elapsed_s")
SECONDS = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9}
_BRACKETS = re.compile(r"(.*\S)\s*[\[(](?![\d,; ]+[\])])([^\])]+)[\])]")
_SUFFIX = re.compile(r"(.+)_(ms|us|ns|sec|deg|rad|deg_s|rad_s|nm|cm|mm)", re.I)


def to_snake_case(name: str) -> str:
    """Return a name as lower-case words joined by underscores."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def split_unit(name: str) -> tuple[str, str]:
    """Split `knee (deg)`, `knee [deg]` or `knee_deg`, but not `q[1]`, into the name and the unit."""
    if bracketed := _BRACKETS.fullmatch(name):
        return bracketed[1], bracketed[2].strip()
    suffixed = _SUFFIX.fullmatch(name)
    return (suffixed[1], suffixed[2].replace("_", "/")) if suffixed else (name, "")
