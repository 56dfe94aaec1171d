"""What a campaign found. `str` of each record is what the command line prints."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from unwindle._records import Json, build, described, table, text_of
from unwindle.case import Case
from unwindle.results import Result
from unwindle.triage import Blame

Status: TypeAlias = Literal[
    "returned", "new", "flaky", "not-settled", "known", "fixed", "not-tested"
]


@dataclass(frozen=True)
class Progress:
    seconds: float
    functions: int
    findings: int


@dataclass(frozen=True)
class Variant:
    """Another signature that a finding's cause seems to have."""

    signature: str
    count: int
    case: str
    """The path of its smallest case."""


@dataclass(frozen=True, repr=False, kw_only=True)
class Finding:
    """The faults that share a signature."""

    signature: str
    status: Status
    compilers: tuple[str, ...]
    count: int
    """Of functions."""
    case: Case
    """The smallest, under the name of its file in the campaign's folder."""
    reduced: bool
    example: Result
    blame: Blame | None
    variants: tuple[Variant, ...] = ()
    title: str = ""
    tracker: str = ""
    matched_by: str = ""
    """What gave it those: "model", "reproducer" or "pattern"."""
    _text: str = field(compare=False)

    @classmethod
    def _from_json(cls, data: Json) -> Finding:
        return build(
            cls,
            data,
            case=Case(data["source"], data["case"]),
            example=Result._from_json(data["example"]),
            blame=Blame._from_json(data["blame"]) if "blame" in data else None,
            variants=[build(Variant, each) for each in data["variants"]],
        )

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Finding {self.signature}: {self.status}, count {self.count}>"

    def _repr_html_(self) -> str:
        return _table("", (self,)) + self.case._repr_html_() + self.example._repr_html_()


def _table(caption: str, findings: tuple[Finding, ...]) -> str:
    rows = ((it.status, it.signature, it.count, ", ".join(it.compilers)) for it in findings)
    return table(caption, ["status", "signature", "count", "compilers"], rows)


@dataclass(frozen=True, repr=False, kw_only=True)
class Campaign:
    """All the runs in one folder."""

    folder: str
    seed: int
    """The first of the latest run."""
    runs: int
    functions: int
    paths: int
    unsettled: int
    """Results that are unsupported or inconclusive."""
    poorly_tested: tuple[str, ...]
    """Compilers that judged nothing, or left too much unsettled."""
    interrupted: bool
    seconds: float
    findings: tuple[Finding, ...]
    _text: str = field(compare=False)

    @classmethod
    def _from_records(cls, records: tuple[bytes, list[bytes]]) -> Campaign:
        raw, (*texts, text, folder) = records
        findings = [Finding._from_json(data) for data in described((raw, texts), "findings")]
        return build(
            cls, json.loads(raw), findings=findings, folder=os.fsdecode(folder), _text=text_of(text)
        )

    @property
    def new_findings(self) -> tuple[Finding, ...]:
        """Those for which the command line exits 1: not on the known list, or fixed and back."""
        return tuple(each for each in self.findings if each.status in ("new", "returned"))

    def _tally(self) -> str:
        return (
            f"{self.folder}: {self.functions} functions, {self.paths} paths, "
            f"findings: {len(self.findings)}, new: {len(self.new_findings)}"
        )

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Campaign {self._tally()}>"

    def _repr_html_(self) -> str:
        return _table(self._tally(), self.findings)
