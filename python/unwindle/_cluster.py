"""Carries a campaign's requests to the workers of a Dask cluster.

The campaign itself runs here, and alone has the folder. Errands and replies are bytes that only the
C++ code reads. Each is sent to one worker by name, since Dask cannot know which were refused.
"""

from __future__ import annotations

import logging
import os
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from unwindle import _worker
from unwindle._version import __version__
from unwindle.errors import Error, InputError, MissingLibraryError

try:
    import distributed
except ImportError:
    raise MissingLibraryError(
        "a cluster needs Dask; install it with: pip install distributed"
    ) from None

if TYPE_CHECKING:
    from distributed.deploy.cluster import Cluster

    from unwindle._arguments import FileName
    from unwindle._native import Call, _Transport

_log = logging.getLogger("unwindle")

_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_TO_FETCH = 10
_SECONDS_TO_ANSWER = 30
# A request that has taken down this many workers is the likely cause.
_MOST_LOSSES = 5
_SECONDS_TO_AWAIT_WORKER = 3600
# Once the campaign's time is up.
_SECONDS_TO_AWAIT_LATE_WORKER = 20
# While there are workers, and all are refused.
_SECONDS_TO_AWAIT_BETTER_WORKER = 60


@dataclass
class _Member:
    threads: int
    vetting: distributed.Future[None] | None
    is_accepted: bool = False
    refusal: str = ""
    busy: int = 0


class Session:
    """One campaign's use of a cluster. All its threads call this at once."""

    def __init__(self, client: distributed.Client, call: Call) -> None:
        self._client = client
        self._call = call
        self._changed = threading.Condition()
        self._members: dict[str, _Member] = {}
        self._engagement: _worker.Engagement | None = None
        self._last_look = 0.0
        self._last_staffed = 0.0
        self._deadline = 0.0
        self._is_cut_off = False

    def start_workers(self, terms: bytes, seconds: float) -> None:
        """Returns once a worker has shown that it has the same compilers."""
        self.dismiss()
        self._engagement = _worker.Engagement(uuid.uuid4().hex, __version__, terms)
        self._last_look = 0.0
        if not self._running_workers():
            _log.warning("unwindle: waiting for the cluster's first worker")
        while not self.capacity():
            self._call.throw_if_interrupted()
            self._require_hope()
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        self._deadline = time.monotonic() + seconds

    def capacity(self) -> int:
        with self._changed:
            self._look()
            return sum(each.threads for each in self._members.values() if each.is_accepted)

    def perform(self, request: bytes) -> bytes:
        for _ in range(_MOST_LOSSES):
            with self._free_worker() as (address, member):
                if (reply := self._attempt(request, address, member)) is not None:
                    return reply
        raise Error(f"one piece of work has lost {_MOST_LOSSES} workers; the campaign can resume")

    def dismiss(self) -> None:
        """Stops what the workers still do for us, and frees what they hold."""
        members, self._members = self._members, {}
        if self._engagement and members and not self._is_cut_off:
            # If the scheduler has gone, so has the work. A frozen worker never answers.
            with suppress(OSError, RuntimeError):
                self._client.run(
                    _worker.dismiss,
                    self._engagement,
                    on_error="ignore",
                    callback_timeout=_SECONDS_TO_FETCH,
                )

    def _running_workers(self) -> dict[str, int]:
        if not self._is_cut_off:
            with suppress(OSError, RuntimeError):
                running: dict[str, int] = self._client.run_on_scheduler(
                    _worker.running_workers, callback_timeout=_SECONDS_TO_ANSWER
                )
                return running
        self._is_cut_off = True
        raise Error("the cluster's scheduler does not answer; the run can resume")

    def _submit(self, address: str, task: Any, *arguments: bytes) -> Any:  # noqa: ANN401
        return self._client.submit(
            task, self._engagement, *arguments, workers=[address], pure=False
        )

    def _look(self) -> None:
        """Notices workers that have come, gone or paused, and those that have been vetted."""
        if time.monotonic() - self._last_look < _SECONDS_BETWEEN_LOOKS:
            return
        present = self._running_workers()
        self._last_look = time.monotonic()
        for address in self._members.keys() - present.keys():
            self._members.pop(address).is_accepted = False
        for address in present.keys() - self._members.keys():
            self._members[address] = _Member(present[address], self._submit(address, _worker.vet))
        for address, member in self._members.items():
            if member.vetting and member.vetting.status in ("finished", "error"):
                vetting, member.vetting = member.vetting, None
                member.is_accepted = True
                if vetting.status == "error":
                    self._refuse(address, member, vetting.exception())
            if member.is_accepted:
                self._last_staffed = self._last_look

    def _require_hope(self) -> None:
        refusals = {each.refusal for each in self._members.values()}
        if refusals and all(refusals):
            raise InputError(f"every worker is refused: {'; '.join(sorted(refusals))}")

    def _refuse(self, address: str, member: _Member, error: BaseException | None) -> None:
        member.is_accepted = False
        member.refusal = str(error) or repr(error)
        _log.warning("unwindle: the worker %s is refused: %s", address, member.refusal)

    @contextmanager
    def _free_worker(self) -> Iterator[tuple[str, _Member]]:
        with self._changed:
            while not (free := self._least_busy()):
                self._call.throw_if_interrupted()
                unstaffed = time.monotonic() - self._last_staffed
                if unstaffed > _SECONDS_TO_AWAIT_BETTER_WORKER:
                    self._require_hope()
                if unstaffed > _SECONDS_TO_AWAIT_WORKER:
                    raise Error("the cluster has had no worker for an hour; the run can resume")
                if unstaffed > _SECONDS_TO_AWAIT_LATE_WORKER and time.monotonic() > self._deadline:
                    raise Error("the time is up, and the cluster has no worker; the run can resume")
                self._changed.wait(_SECONDS_BETWEEN_LOOKS)
            free[1].busy += 1
        try:
            yield free
        finally:
            with self._changed:
                free[1].busy -= 1
                self._changed.notify()

    def _least_busy(self) -> tuple[str, _Member] | None:
        self._look()
        free = [
            it for it in self._members.items() if it[1].is_accepted and it[1].busy < it[1].threads
        ]
        return min(free, key=lambda it: it[1].busy, default=None)

    def _attempt(self, request: bytes, address: str, member: _Member) -> bytes | None:
        """None if the worker is lost, or has to be refused after all."""
        future = self._submit(address, _worker.serve, request)
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        try:
            while member.is_accepted:
                self._call.throw_if_interrupted()
                if done.wait(_SECONDS_BETWEEN_LOOKS):
                    # The worker may yet die before its reply is fetched.
                    with suppress(TimeoutError):
                        reply: bytes = future.result(timeout=_SECONDS_TO_FETCH)
                        return reply
                self.capacity()
        except _worker.UnfitError as error:
            with self._changed:
                self._refuse(address, member, error)
        except (distributed.KilledWorker, CancelledError):
            pass
        finally:
            future.release()
        _log.warning("unwindle: the work of %s is done again by another worker", address)
        return None


def _client_for(cluster: Cluster | FileName) -> distributed.Client:
    """Dask would start a cluster for an empty address, and wait for ever for a missing file."""
    if isinstance(cluster, str | os.PathLike) and os.path.isfile(cluster):
        return distributed.Client(scheduler_file=os.fspath(cluster), set_as_default=False)
    if isinstance(cluster, os.PathLike) or (isinstance(cluster, str) and ":" not in cluster):
        raise InputError(f"'{cluster}' is neither a scheduler file nor an address with a port")
    try:
        return distributed.Client(cluster, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the cluster {cluster}: {error}") from None


@contextmanager
def connect(cluster: distributed.Client | Cluster | FileName, call: Call) -> Iterator[_Transport]:
    """A client that the caller made stays open."""
    with ExitStack() as stack:
        if isinstance(cluster, distributed.Client):
            client = cluster
        else:
            client = _client_for(cluster)
            stack.callback(client.close)
        session = Session(client, call)
        stack.callback(session.dismiss)
        yield session.start_workers, session.capacity, session.perform
