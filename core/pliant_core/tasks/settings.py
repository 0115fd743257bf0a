"""A task's settings, from its parameters and what the operator typed."""

from collections.abc import Mapping

from pliant_core.interfaces.errors import PliantError
from pliant_core.tasks.records import Parameter, Setting


def resolve_settings(
    parameters: tuple[Parameter, ...], overrides: Mapping[str, Setting]
) -> dict[str, Setting]:
    """Return a checked value for every parameter. A number may be given as text."""
    names = [parameter.name for parameter in parameters]
    if unknown := [name for name in overrides if name not in names]:
        raise PliantError(f'This task has no setting "{unknown[0]}"; choose from {", ".join(names)}.')
    return {
        parameter.name: _validate_value(parameter, overrides.get(parameter.name, parameter.default))
        for parameter in parameters
    }


def _validate_value(parameter: Parameter, value: Setting) -> Setting:
    if isinstance(parameter.default, str):
        return _parse_choices(parameter, str(value).strip()) if parameter.choices else str(value).strip()
    low, high, is_integer = parameter.low or 0.0, parameter.high or 0.0, isinstance(parameter.default, int)
    try:
        number = float(value)
    except TypeError, ValueError:
        number = float("nan")
    if not low <= number <= high or (is_integer and number % 1):
        expected = f"{'a whole' if is_integer else 'a'} number from {low:g} to {high:g} {parameter.unit}"
        raise PliantError(f'{parameter.name} is "{value}"; it must be {expected.strip()}.')
    return int(number) if is_integer else number


def _parse_choices(parameter: Parameter, text: str) -> str:
    words = text.lower().replace("-", "_").replace(",", " ").split()
    if not words or (len(words) > 1 and not parameter.several) or set(words) - set(parameter.choices):
        count = "one or more" if parameter.several else "one"
        raise PliantError(f'{parameter.name} is "{text}"; choose {count} of {", ".join(parameter.choices)}.')
    return ",".join(dict.fromkeys(words))
