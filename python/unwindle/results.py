"""The results of checks and proofs. `str` of each is what the command line prints."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal, TypeAlias, TypeVar

from unwindle._records import Json, build, table

Verdict: TypeAlias = Literal[
    "agrees", "miscompiled", "compiler-crash", "rejected", "unsupported", "inconclusive"
]
ProofVerdict: TypeAlias = Literal["proved", "refuted", "bounded", "unknown", "unsupported"]


@dataclass(frozen=True)
class KnownBug:
    """A listed bug whose model explains a trace."""

    name: str
    title: str
    tracker: str


@dataclass(frozen=True, repr=False)
class Difference:
    """A trace that the oracle does not permit, beside the nearest one that it does."""

    summary: str
    rule: str
    clause: str
    settled: bool
    symptom: str
    object: str
    exit: str
    line: int
    column: int
    path: str
    expected: tuple[str, ...]
    observed: tuple[str, ...]
    replay: str
    rule_known: bool = True
    """If not, `rule` and `symptom` only serve to tell faults apart."""
    known: tuple[KnownBug, ...] = ()
    """The bugs that together explain the whole trace, if some do."""

    @classmethod
    def _from_json(cls, data: Json) -> Difference:
        return build(cls, data, known=[build(KnownBug, each) for each in data["known"]])

    def __repr__(self) -> str:
        return f"<Difference {self.rule} [{self.path}]: {self.summary}>"

    def _rows(self) -> Iterator[tuple[str, str, str]]:
        matcher = difflib.SequenceMatcher(None, self.expected, self.observed, autojunk=False)
        for change, left, left_end, right, right_end in matcher.get_opcodes():
            sides = self.expected[left:left_end], self.observed[right:right_end]
            for expected, observed in zip_longest(*sides, fillvalue=""):
                yield expected, observed, "" if change == "equal" else "differs"

    def _repr_html_(self) -> str:
        caption = f"line {self.line}: {self.summary} [{self.path}]"
        return table(caption, ["expected", "observed", ""], self._rows())


@dataclass(frozen=True, repr=False, kw_only=True)
class _Judgement:
    file: str
    entry: str
    compiler: str
    line: int
    verdict: str
    differences: tuple[Difference, ...]
    reason: str = ""
    """Why, for a verdict that no difference explains."""
    _text: str = field(default="", compare=False)

    @property
    def is_right(self) -> bool:
        """It agrees or is proved. What is not settled is neither right nor wrong."""
        return self.verdict in ("agrees", "proved")

    @property
    def is_wrong(self) -> bool:
        """The compiler is to blame."""
        return self.verdict in ("miscompiled", "compiler-crash", "rejected", "refuted")

    def _remark(self) -> str:
        return self.differences[0].summary if self.differences else self.reason

    def __str__(self) -> str:
        return self._text or repr(self)

    def __repr__(self) -> str:
        remark = self._remark() and f": {self._remark()}"
        return f"<{type(self).__name__} {self.entry} on {self.compiler}: {self.verdict}{remark}>"

    def _repr_html_(self) -> str:
        return Results([self])._repr_html_()


def _differences(data: Json) -> list[Difference]:
    return [Difference._from_json(each) for each in data["differences"]]


@dataclass(frozen=True, repr=False, kw_only=True)
class Result(_Judgement):
    """How one entry ran under one compiler."""

    verdict: Verdict
    paths: int
    wrong_paths: int
    undefined_paths: int
    exhaustive: bool
    unreached_lines: tuple[int, ...]
    compiler_output: str = ""
    left_out: str = ""

    @classmethod
    def _from_json(cls, data: Json) -> Result:
        return build(cls, data, differences=_differences(data))


@dataclass(frozen=True, repr=False, kw_only=True)
class Proof(_Judgement):
    """Whether one compiler's IR of one entry is right on every path."""

    verdict: ProofVerdict
    proved_stages: tuple[str, ...]
    stage: str = ""
    """The first that is refuted, or else the first that is not proved."""
    native: Literal["shows", "hides", "not-run"] = "not-run"
    """What a run does on the path of a refutation."""
    seconds: float = field(compare=False)

    @classmethod
    def _from_json(cls, data: Json) -> Proof:
        return build(cls, data, differences=_differences(data))


J = TypeVar("J", bound=_Judgement)


class Results(list[J]):
    """A list that prints as the command line does, and is a table in a notebook."""

    def assert_right(self) -> None:
        """Fails with the report of each result that is wrong or not settled."""
        __tracebackhide__ = True
        if others := Results(each for each in self if not each.is_right):
            raise AssertionError(str(others))

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def _repr_html_(self) -> str:
        heads = ["file", "entry", "compiler", "verdict", "why"]
        rows = ((it.file, it.entry, it.compiler, it.verdict, it._remark()) for it in self)
        differences = [each._repr_html_() for result in self for each in result.differences]
        return table("", heads, rows) + "".join(differences)
