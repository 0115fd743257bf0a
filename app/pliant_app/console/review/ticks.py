"""Times and values as an axis shows them."""

import math

_STEPS_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)


def format_time(time_s: float, decimals: int, duration_s: float) -> str:
    """Return `12.50 s` in a session of under two minutes, and otherwise `3:05.50` or `1:03:05.50`."""
    if duration_s < 120:
        return f"{time_s:z.{decimals}f} s"
    minutes, seconds = divmod(round(abs(time_s), decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    prefix = f"{hours}:{minutes:02}" if duration_s >= 3600 else f"{minutes}"
    return f"{'-' * (time_s < 0)}{prefix}:{seconds:0{2 + bool(decimals) + decimals}.{decimals}f}"


def compute_time_ticks(
    span: tuple[float, float], pixels: float, duration_s: float
) -> list[tuple[float, str]]:
    """Return round times within a span, with their texts, far enough apart to be read."""
    min_step_s = (span[1] - span[0]) * 80 / max(pixels, 80)
    step = next((step for step in _STEPS_S if step >= min_step_s), 3600 * math.ceil(min_step_s / 3600))
    decimals = 2 if step < 0.1 else 1 if step < 1 else 0
    counts = range(math.ceil(span[0] / step), math.floor(span[1] / step) + 1)
    return [(count * step, format_time(count * step, decimals, duration_s)) for count in counts]


def compute_value_ticks(low: float, high: float, pixels: float) -> list[tuple[float, str]]:
    """Return round values between two others, with their texts."""
    min_step = (high - low) * 15 / max(pixels, 15)
    power = 10 ** math.floor(math.log10(min_step))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= min_step)
    return [(n * step, f"{n * step:.5g}") for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
