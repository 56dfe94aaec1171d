import json
import os
import pathlib
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator

import dask
import distributed
import pytest

import unwindle
from unwindle import Campaign, Case

COMMAND = pathlib.Path(sys.executable).with_name("unwindle")


def harmless(seed: int) -> str:
    return f"void use(int); void f() {{ use({seed}); }} void g() {{}} void h() {{}}"


def outcome(campaign: Campaign) -> object:
    findings = [(it.signature, it.count, it.case.text, it.blame) for it in campaign.findings]
    return campaign.functions, campaign.paths, campaign.unsettled, findings


def test_generate_takes_the_options_of_the_command() -> None:
    words = ["gen", "--seed", "5", "--functions", "2", "--no-exceptions", "--with", "goto"]
    printed = subprocess.run([COMMAND, *words], capture_output=True, text=True, check=True).stdout
    assert unwindle.generate(5, functions=2, no_exceptions=True, with_=["goto"]).text == printed
    for wrong in ({"functions": 0}, {"no_such_option": True}, {"seed": -1}):
        with pytest.raises(unwindle.InputError):
            unwindle.generate(**wrong)


def test_a_campaign_resumes_after_its_generator_raises() -> None:
    threads = set()

    def failing(seed: int) -> str:
        threads.add(threading.current_thread())
        return harmless(seed) if seed != 2 else 1 / 0

    options = {"seed": 0, "functions": 10, "jobs": 1, "output": "my findings"}
    with pytest.raises(ZeroDivisionError):
        unwindle.fuzz("g++", generator=failing, **options)
    assert threads == {threading.current_thread()}
    stopped = unwindle.report("my findings")
    assert (stopped.interrupted, stopped.functions) == (True, 6)

    seen: list[unwindle.Progress] = []
    campaign = unwindle.fuzz("g++", generator=harmless, progress=seen.append, **options)
    assert [each.functions for each in seen] == [9, 12]
    assert (campaign.interrupted, campaign.runs, campaign.functions) == (False, 1, 12)
    assert pickle.loads(pickle.dumps(campaign)) == campaign


@pytest.fixture(scope="module")
def client(tmp_path_factory: pytest.TempPathFactory) -> Iterator[distributed.Client]:
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_cluster_that_loses_a_worker_finds_what_one_machine_finds(
    client: distributed.Client,
    leaky: Case,
    script: Callable[[str, str], str],
    caplog: pytest.LogCaptureFixture,
) -> None:
    def generator(seed: int) -> str:
        return leaky.text.replace("7", str(seed)) if seed % 4 == 1 else harmless(seed)

    # While the fuse is there, the compiler kills the worker that gives it the case of seed 6.
    fuse = pathlib.Path("fuse").absolute()
    compiler = script(
        "cxx",
        f"""for word; do case $word in *case.cpp)
          grep -q 'use(6)' "$word" && rm '{fuse}' 2>/dev/null && kill -9 $PPID
        esac; done
        exec clang++-22 "$@" """,
    )
    pathlib.Path("unwindle.toml").write_text("[budget]\nreductions = 1")
    options = {"generator": generator, "seed": 0, "functions": 30}
    alone = unwindle.fuzz(compiler, output="alone", **options)
    (finding,) = alone.findings
    assert (finding.status, finding.count, finding.reduced) == ("known", 3, True)
    assert finding.case == Case.from_file(finding.case.name)

    fuse.touch()
    spread = unwindle.fuzz(compiler, output="spread", cluster=client, **options)
    assert not fuse.exists()
    assert "is done again" in caplog.text
    assert outcome(spread) == outcome(alone) == outcome(unwindle.report("spread"))


def test_a_worker_with_another_compiler_is_refused(
    client: distributed.Client, script: Callable[[str, str], str]
) -> None:
    log = pathlib.Path("compiles").absolute()
    note = f'case "$*" in *case.cpp*) echo "${{OTHER_CXX:-g++-12}}" >> {log};; esac'
    compiler = script("cxx", note + '\nexec "${OTHER_CXX:-g++-12}" "$@"')
    client.wait_for_workers(2)
    first, second = client.nthreads()
    client.run(os.putenv, "OTHER_CXX", "g++-11", workers=[first])
    pathlib.Path("scheduler.json").write_text(json.dumps({"address": client.scheduler.address}))
    words = [COMMAND, "fuzz", "-c", compiler, "--seed=0", "--functions=1", "--statements=1"]
    done = subprocess.run(
        [*words, "--json", "--cluster", "scheduler.json"], capture_output=True, text=True
    )
    assert json.loads(done.stdout)["paths"] > 0, done.stderr
    assert set(log.read_text().split()) == {"g++-12"}
    assert second not in done.stderr

    client.run(os.putenv, "OTHER_CXX", "g++-11", workers=[second])
    with pytest.raises(unwindle.InputError, match=r"every worker is refused.* 11\..*, not 12\."):
        unwindle.fuzz(compiler, functions=1, cluster=client.scheduler.address)


def test_a_cluster_must_be_named() -> None:
    done = subprocess.run([COMMAND, "fuzz", "--cluster", "absent.json"], capture_output=True)
    assert (done.returncode, done.stderr) == (
        2,
        b"unwindle: 'absent.json' is neither a scheduler file nor an address with a port\n",
    )


def test_the_work_of_a_paused_worker_goes_to_another(client: distributed.Client) -> None:
    def set_status(name: str, dask_worker: distributed.Worker) -> None:
        dask_worker.memory_manager.memory_pause_fraction = False
        dask_worker.status = distributed.Status[name]

    def generator(seed: int) -> str:
        if seed == 3:
            client.run(set_status, "paused", workers=[first])
        return harmless(seed)

    client.wait_for_workers(2)
    first = min(client.nthreads())
    campaign = unwindle.fuzz("g++-12", generator=generator, seed=0, functions=90, cluster=client)
    client.run(set_status, "running", workers=[first])
    assert (campaign.interrupted, campaign.functions) == (False, 90)


def test_a_campaign_stops_when_its_scheduler_has_gone(tmp_path: pathlib.Path) -> None:
    def generator(seed: int) -> str:
        if seed == 3:
            cluster.close()
        return harmless(seed)

    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path,
        ) as cluster,
    ):
        address = cluster.scheduler_address
        with pytest.raises(unwindle.Error, match="the run can resume"):
            unwindle.fuzz("g++-12", generator=generator, seed=0, functions=90, cluster=address)
