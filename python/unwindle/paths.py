"""Paths: what the functions that a case leaves undefined do on each call."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from unwindle._arguments import in_range
from unwindle.errors import InputError


@dataclass(frozen=True, repr=False)
class Path:
    """A decision for some calls. The others return, with numbers drawn from the seed.

    Each method gives a new path: `Path().returns("pick", 1).throws("f", "int", call=2)`.
    """

    seed: int = 0
    _decisions: tuple[tuple[str, str], ...] = field(default=(), kw_only=True)
    _types: tuple[str, ...] = field(default=(), kw_only=True)

    def throws(self, callee: str, type: str | None = None, *, call: int = 1) -> Path:
        """With no type, it throws one that no handler names."""
        if type is None:
            return self._decide(callee, call, "throw")
        return replace(self._decide(callee, call, f"throw:{type}"), _types=(*self._types, type))

    def raises(self, callee: str, code: int = 0xE0000001, *, call: int = 1) -> Path:
        """A structured exception, for a case that has `__try`."""
        return self._decide(callee, call, f"throw:{code:#x}")

    def returns(self, callee: str, value: int | None, *, call: int = 1) -> Path:
        """`None` is the null pointer."""
        if not isinstance(value, int | None):
            raise InputError(f"a decision is an int, a bool or None, not {value!r}")
        return self._decide(callee, call, "null" if value is None else str(int(value)))

    def argument(self, parameter: str, value: int | None) -> Path:
        """Sets a parameter of the entry."""
        return self.returns(f"arg.{parameter}", value)

    def _decide(self, callee: str, call: int, decision: str) -> Path:
        key = f"{callee}#{in_range('call', call, 2**32 - 1)}"
        if key in dict(self._decisions):
            raise InputError(f"the path has already decided call {call} of {callee}")
        return replace(self, _decisions=(*self._decisions, (key, decision)))

    def __str__(self) -> str:
        """As `--path` takes it."""
        seed = [f"seed={self.seed}"] if self.seed or not self._decisions else []
        return ",".join(seed + [f"{key}={decision}" for key, decision in self._decisions])

    def __repr__(self) -> str:
        return f"<Path {self}>"
