"""What runs on a Dask worker, and on the scheduler."""

from __future__ import annotations

import atexit
import threading
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from unwindle._calls import new_call
from unwindle._version import __version__
from unwindle.errors import Error, InputError

if TYPE_CHECKING:
    from distributed import Scheduler

    from unwindle._native import Worker

# A worker reports every few seconds, and Dask waits for minutes before it gives one up.
_SECONDS_OF_SILENCE = 30


class UnfitError(Error):
    """This worker's results could not be trusted. Another may do the request."""


@dataclass(frozen=True)
class Engagement:
    """What one campaign needs of each worker."""

    id: str
    version: str
    terms: bytes = field(repr=False)


class _Post:
    def __init__(self) -> None:
        self.call = new_call()
        self.lock = threading.Lock()
        self.worker: Worker | None = None


_posts: dict[str, _Post] = {}
# A post holds its Wine server, which must be stopped.
atexit.register(_posts.clear)


def _take_up(engagement: Engagement) -> tuple[_Post, Worker]:
    if engagement.version != __version__:
        raise UnfitError(f"it has unwindle {__version__}, not {engagement.version}")
    try:
        post = _posts.setdefault(engagement.id, _Post())
        with post.lock:
            post.worker = post.worker or post.call.take_up(engagement.terms)
            return post, post.worker
    except (Error, OSError) as error:
        raise UnfitError(str(error)) from None


def vet(engagement: Engagement) -> None:
    _take_up(engagement)


def serve(engagement: Engagement, request: bytes) -> bytes:
    post, worker = _take_up(engagement)
    try:
        return post.call.serve(worker, request)
    except (InputError, OSError) as error:
        raise UnfitError(str(error)) from None


def dismiss(engagement: Engagement) -> None:
    if post := _posts.pop(engagement.id, None):
        post.call.interrupt()


def running_workers(dask_scheduler: Scheduler) -> dict[str, int]:
    """The threads of each worker that has not paused, and is still heard from."""
    return {
        worker.address: worker.nthreads
        for worker in dask_scheduler.running
        if time.time() - worker.last_seen < _SECONDS_OF_SILENCE
    }
