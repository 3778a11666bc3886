"""TOML files that people edit. An error names the key, and never a value that may be a password."""

import tomllib
from pathlib import Path
from typing import Any

from core.errors import InputError

MAX_FILE_BYTES = 1_000_000


def read_table(content: bytes, *, name: Path | str) -> dict[str, Any]:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name}: larger than the limit of 1 MB")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{name}: not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: not valid TOML: {error}") from error


def validated[T](kind: type[T], table: dict[str, Any], *, name: Path | str) -> T:
    """The table as that dataclass."""
    import pydantic  # A tenth of a second, which a site without settings need not pay.

    try:
        return pydantic.TypeAdapter(kind).validate_python(table)
    except pydantic.ValidationError as error:
        problems = dict.fromkeys(map(_explain, error.errors()))
        raise InputError(f"{name}: {'; '.join(problems)}") from None


def _explain(problem: Any) -> str:
    place = [str(part) for part in problem["loc"]]
    if problem["type"] == "unexpected_keyword_argument":
        return f"{'.'.join([*_keys_in(place[:-1]), place[-1]])}: unknown key"
    keys, message = ".".join(_keys_in(place)), problem["msg"].removeprefix("Value error, ")
    return f"{keys}: {message}" if keys else message


def _keys_in(place: list[str]) -> list[str]:
    """Where a value may be of several classes, pydantic also names the class that it tried."""
    return [part for part in place if not part[:1].isupper()]
