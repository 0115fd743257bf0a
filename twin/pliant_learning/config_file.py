"""Reading, completing and printing a `TrainingConfig`."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import DEFAULT_SETTINGS
from pliant_core.policy.bundle import read_manifest
from pliant_learning.config import NetworkSettings, TrainingConfig

Table = dict[str, Any]


def read_config_file(path: Path) -> Table:
    """Return a TOML file's table, with its paths made relative to the file's directory."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise PliantError(f"The settings in {path} cannot be read: {error}.") from error

    def resolve_path(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(resolve_path, value))
        return str(path.parent / Path(value).expanduser()) if isinstance(value, str) else value

    return table | {
        key: resolve_path(table[key])
        for key in ("start", "twin", "recordings", "reward_files")
        if key in table
    }


def resolve_config(table: Table) -> TrainingConfig:
    """Validate `table`, and complete it from its `start` bundle and the defaults. This loads `reward_files`."""
    from pliant_learning.rewards.table import load_custom_terms, resolve_weights

    inherited = {"networks": NetworkSettings(), "control": DEFAULT_SETTINGS}
    if isinstance(start := table.get("start"), str):
        manifest = read_manifest(Path(start))
        inherited["control"] = manifest.settings
        if manifest.lineage and "networks" in manifest.lineage[-1].config:
            inherited["networks"] = manifest.lineage[-1].config["networks"]
    table = _merge_tables(msgspec.to_builtins(inherited), table)
    try:
        config = msgspec.convert(table, TrainingConfig)
    except msgspec.ValidationError as error:
        raise PliantError(f"Invalid training setting: {_describe_error(error, table)}.") from error
    weights = resolve_weights(config.rewards, load_custom_terms(config.reward_files))
    return msgspec.structs.replace(config, rewards=weights)


def format_config(config: TrainingConfig) -> str:
    """Return `config` as TOML. That has no null, so a setting without a value is a comment."""
    table = msgspec.to_builtins(config)
    comments = "".join(f"# {key} is not set\n" for key, value in table.items() if value is None)
    return comments + tomli_w.dumps({key: value for key, value in table.items() if value is not None})


def _merge_tables(defaults: Table, changes: Table) -> Table:
    merged = dict(defaults)
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(defaults.get(key), dict):
            merged[key] = _merge_tables(defaults[key], value)
        elif value is not None:
            merged[key] = value
    return merged


def _describe_error(error: msgspec.ValidationError, table: Table) -> str:
    """msgspec's path omits a dictionary's key, so the invalid entry of `rewards` is looked up."""
    message = str(error).replace("`$.", "`")
    if "rewards[...]" in message:
        for name, weight in table["rewards"].items():
            try:
                msgspec.convert({"rewards": {name: weight}}, TrainingConfig)
            except msgspec.ValidationError:
                return message.replace("[...]", f".{name}")
    return message
