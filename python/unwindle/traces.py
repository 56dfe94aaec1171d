"""What the oracle says that an entry does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

from unwindle._records import Json, build, table
from unwindle.errors import InputError


def _fits(pattern: str, event: str) -> bool:
    """A pattern need not repeat the numbers of objects, nor the value that a call returned."""
    expression = ".*".join(map(re.escape, pattern.split("*")))
    spellings = (event, re.sub(r"(?<=[\w>])@\d+", "", event))
    return any(re.fullmatch(rf"{expression}((?<=\))=\S+)?", each) for each in spellings)


@dataclass(frozen=True, repr=False)
class Trace:
    """The events of one permitted execution, on one path."""

    entry: str
    path: str
    events: tuple[str, ...]

    def assert_order(self, *patterns: str) -> None:
        """These events must occur in this order. Others may come between; `*` is any text."""
        __tracebackhide__ = True
        if not patterns:
            raise InputError("name at least one event")
        remaining = iter(self.events)
        for index, pattern in enumerate(patterns):
            if not any(_fits(pattern, event) for event in remaining):
                after = f" after {patterns[index - 1]}" if index else ""
                raise AssertionError(f"{self.entry} has no {pattern}{after} in: {self}")

    def __str__(self) -> str:
        return f"{' '.join(self.events)}    [{self.path}]"

    def __repr__(self) -> str:
        return f"<Trace {self.entry} [{self.path}]: {' '.join(self.events)}>"

    def _repr_html_(self) -> str:
        return table(f"{self.entry} [{self.path}]", ["step", "event"], enumerate(self.events, 1))


@dataclass(frozen=True, repr=False)
class Traces(Sequence[Trace]):
    """One trace for each path of an entry that was explored."""

    entry: str
    exhaustive: bool
    undefined_paths: int
    traces: tuple[Trace, ...]
    output: str | None = None
    """What one permitted execution of a closed case prints."""
    reason: str = ""
    """Why the oracle could not finish, if it could not."""

    @classmethod
    def _from_json(cls, data: Json) -> Traces:
        traces = [Trace(data["entry"], it["path"], tuple(it["trace"])) for it in data["traces"]]
        return build(cls, data, traces=traces)

    @overload
    def __getitem__(self, index: int) -> Trace: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Trace]: ...
    def __getitem__(self, index: int | slice) -> Trace | Sequence[Trace]:
        return self.traces[index]

    def __len__(self) -> int:
        return len(self.traces)

    def _heading(self) -> str:
        coverage = self.reason or ("exhausted" if self.exhaustive else "sampled")
        return f"{self.entry}: {len(self)} path{'' if len(self) == 1 else 's'}, {coverage}"

    def __str__(self) -> str:
        return "\n  ".join([self._heading(), *map(str, self)])

    def __repr__(self) -> str:
        return f"<Traces {self._heading()}>"

    def _repr_html_(self) -> str:
        rows = ((trace.path, " ".join(trace.events)) for trace in self)
        return table(self._heading(), ["path", "trace"], rows)
