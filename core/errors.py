"""The one error type that is meant for people."""


class InputError(ValueError):
    """Something the user can mend. The message names the cause and is shown as it is."""


def require_between(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        shown = value if isinstance(value, int) else f"{value:g}"  # An int may not fit in a float.
        raise InputError(f"{name} must be between {low:g} and {high:g}, not {shown}")
