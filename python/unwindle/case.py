"""A case is a C++ file."""

from __future__ import annotations

import html
import json
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from unwindle import _calls
from unwindle._arguments import FileName, Names, entries_of, in_range, word
from unwindle._records import Json
from unwindle.errors import InputError, NotSettledError
from unwindle.paths import Path
from unwindle.traces import Trace, Traces

DEFAULT_PATHS = 256
_MOST_BYTES = 16 << 20
_HANDLERS = "unwindle_handlers"


def choice(
    entries: Names | None, path: Path | str | None, paths: int
) -> tuple[int, list[str], str | None]:
    budget = in_range("paths", paths, 1_000_000)
    return budget, entries_of(entries), None if path is None else str(path)


def without_scaffolding(records: Sequence[Json]) -> list[Json]:
    return [record for record in records if record["entry"] != _HANDLERS]


@dataclass(frozen=True, init=False, repr=False)
class Case:
    """Source text with a name. It is parsed when it is used, as each compiler would read it."""

    text: str
    name: str
    """Headers are looked for beside it. Its end tells C++ from `.c`, `.core` and `.ll`."""

    def __init__(
        self, text: str, name: FileName = "case.cpp", *, flags: str | Sequence[str] = ()
    ) -> None:
        """`flags` become a `// flags:` line at the end, so that no line changes its number."""
        if not isinstance(text, str):
            raise TypeError("a Case is made from text; for a file, use Case.from_file")
        if line := flags if isinstance(flags, str) else shlex.join(flags):
            if not line.lstrip().startswith("-") or "\n" in line or "\r" in line:
                raise InputError(f"flags start with '-' and fit on one line, unlike {line!r}")
            text = f"{text.removesuffix(chr(10))}\n// flags: {line}\n"
        object.__setattr__(self, "text", text.removeprefix("\ufeff"))
        object.__setattr__(self, "name", os.fspath(name))
        if "\0" in text:
            raise InputError(f"{self.name}: a case may not hold a NUL character")
        if len(self._file()[1]) > _MOST_BYTES:
            raise InputError(f"{self.name}: a case may be at most 16 MiB")

    @classmethod
    def from_file(cls, path: FileName, *, flags: str | Sequence[str] = ()) -> Case:
        return cls._from_bytes(_calls.run(lambda call: call.read(word(path))), path, flags)

    @classmethod
    def _from_bytes(
        cls, raw: bytes, name: FileName = "case.cpp", flags: str | Sequence[str] = ()
    ) -> Case:
        return cls(raw.decode(errors="surrogateescape"), name, flags=flags)

    def save(self, path: FileName) -> None:
        with open(path, "wb") as file:
            file.write(self._file()[1])

    @property
    def entries(self) -> list[str]:
        """The functions that are run, by their names in the source."""
        return [data["entry"] for data in self._explore(None, None, 1)]

    def core(self) -> str:
        """The case in the core language."""
        return _calls.run(lambda call: call.lower(self._file())).decode(errors="replace")

    def traces(
        self, entry: str | None = None, *, paths: int = DEFAULT_PATHS, partial: bool = False
    ) -> Traces:
        """Explores an entry, which need not be named if it is the only one.

        Raises `NotSettledError` if the oracle cannot finish, unless `partial` asks for what it has.
        """
        return self._traces(entry, None, paths, partial)

    def trace(self, entry: str | None = None, path: Path | str | None = None) -> Trace:
        """Follows one path. On the default one, nothing throws."""
        path = Path() if path is None else path
        traces = self._traces(entry, path, 1, partial=False)
        if not traces:
            raise NotSettledError(f"{self.name}: {traces.entry} is not defined on [{path}]")
        return traces[0]

    def _traces(
        self, entry: str | None, path: Path | str | None, paths: int, partial: bool
    ) -> Traces:
        found = self._explore(entry, path, paths)
        if len(found) != 1:
            names = ", ".join(data["entry"] for data in found)
            raise InputError(f"{self.name}: name one of the entries: {names}")
        traces = Traces._from_json(found[0])
        if traces.reason and not partial:
            raise NotSettledError(traces.reason)
        return traces

    def _explore(self, entry: str | None, path: Path | str | None, paths: int) -> list[Json]:
        raw = _calls.run(lambda call: call.traces(self._file(path), choice(entry, path, paths)))
        return without_scaffolding(json.loads(raw)["entries"])

    def _file(self, path: Path | str | None = None) -> tuple[bytes, bytes]:
        """The environment throws only the types that handlers name, so a path brings its own."""
        text = self.text
        if isinstance(path, Path) and path._types and not self.name.endswith(".core"):
            tries = (f"try {{ throw; }} catch ({each} const&) {{}}" for each in path._types)
            text += f"\nvoid {_HANDLERS}() {{ {' '.join(tries)} }}\n"
        return word(self.name), text.encode(errors="surrogateescape")

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        count = len(self.text.splitlines())
        return f"<Case {self.name}, {count} line{'' if count == 1 else 's'}>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"
