"""Keeps what each compiler said of itself, so that a loop of small checks asks only once."""

from __future__ import annotations

import atexit
import functools
import os
import shlex
import shutil
from typing import TYPE_CHECKING

from unwindle import _calls
from unwindle._arguments import Names, not_empty, word
from unwindle.errors import InputError

if TYPE_CHECKING:
    from unwindle._native import Compiler


@functools.lru_cache(maxsize=64)
def _probe(command: str, _circumstances: object) -> Compiler:
    return _calls.run(lambda call: call.probe(word(command)))


# A compiler holds its Wine server, which must be stopped.
atexit.register(_probe.cache_clear)


def words_of(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError as error:
        raise InputError(f"{command!r} is not a command: {error}") from None


def probe(command: str) -> Compiler:
    """Asks again once the compiler has been rebuilt, or the command may mean another."""
    if not isinstance(command, str):
        raise TypeError(f"a compiler is a command such as 'g++ -O2', not {command!r}")
    # After a wrapper such as ccache, the compiler is not the first word.
    programs = (shutil.which(each) for each in words_of(command) if not each.startswith("-"))
    stamps = tuple((it.st_ino, it.st_ctime_ns) for it in map(os.stat, filter(None, programs)))
    return _probe(command, (stamps, os.getcwd(), tuple(os.environb.items())))


def probe_all(commands: Names | None) -> list[Compiler]:
    if commands is None:
        commands = _calls.run(lambda call: call.default_commands())
    return [probe(command) for command in not_empty(commands, "compilers")]
