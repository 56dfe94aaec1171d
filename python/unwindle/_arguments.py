"""Checks arguments, and puts them in the form that the module takes."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from unwindle.errors import InputError

FileName: TypeAlias = str | os.PathLike[str]
# A lone string stands for a list of one, and never for its letters.
Names: TypeAlias = str | Iterable[str]


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def not_empty(names: Names, what: str) -> list[str]:
    """With an empty list there would be no results, and so all of them would be right."""
    distinct = list(dict.fromkeys(listed(names)))
    if not distinct:
        raise InputError(f"the list of {what} is empty")
    return distinct


def entries_of(entries: Names | None) -> list[str]:
    return [] if entries is None else not_empty(entries, "entries")


def in_range(name: str, number: int, most: int) -> int:
    if not isinstance(number, int) or not 1 <= number <= most:
        raise InputError(f"{name} must be a whole number from 1 to {most}, not {number!r}")
    return number


def job_count(jobs: int | None) -> int:
    return len(os.sched_getaffinity(0)) if jobs is None else in_range("jobs", jobs, 4096)


def word(text: FileName) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r} holds a NUL character")
    return encoded


def command_line(command: str, **options: object) -> list[bytes]:
    """`no_exceptions=True` is `--no-exceptions`, `with_` is `--with`, and a list repeats."""
    words = [command]
    for name, given in options.items():
        option = "--" + name.rstrip("_").replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is True:
                words.append(option)
            elif value is not None and value is not False:
                words += [
                    option,
                    str(os.fspath(value) if isinstance(value, os.PathLike) else value),
                ]
    return [word(each) for each in words]
