import os
import pathlib
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pytest

import unwindle
from unwindle import Case


def stalling(script: Callable[[str, str], str], name: str) -> tuple[str, pathlib.Path]:
    """A compiler that, once it has a case, writes its process id to a pipe and awaits an answer."""
    pipe = pathlib.Path(f"{name}.pipe").absolute()
    os.mkfifo(pipe)
    stall = f"echo $$ >'{pipe}'; read go <'{pipe}'"
    return script(name, f'case " $* " in *" -c "*) {stall} ;; esac\nexec g++ "$@"'), pipe


def test_ctrl_c_stops_one_call_and_no_other(plain: Case, script: Callable[[str, str], str]) -> None:
    stopped, stopped_pipe = stalling(script, "stopped")
    spared, spared_pipe = stalling(script, "spared")
    main = threading.get_ident()

    # This could not run if a check held the GIL.
    def press_ctrl_c() -> int:
        spared_pipe.read_text()
        child = int(stopped_pipe.read_text())
        signal.pthread_kill(main, signal.SIGINT)
        return child

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor() as pool:
        other = pool.submit(unwindle.check, plain, spared)
        child = pool.submit(press_ctrl_c)
        with pytest.raises(KeyboardInterrupt):
            unwindle.check(plain, ["g++", stopped], jobs=2)
        spared_pipe.write_text("go\n")
    signal.signal(signal.SIGINT, previous)

    assert not pathlib.Path(f"/proc/{child.result()}").exists()
    assert [result.verdict for result in other.result()] == ["agrees"]
    unwindle.check(plain, "g++").assert_right()
