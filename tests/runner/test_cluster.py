"""Real Dask processes on loopback give what threads give. Every address here is one that the test itself holds."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from distributed import Client

from sim7c import InputError, __version__, load, run
from sim7c.runner import cells, cluster
from sim7c.runner.pool import Pool
from sim7c.runner.progress import ProgressTracker
from sim7c.runner.specs import CellSpec
from sim7c.runner.stopping import Budget
from tests.support.command import CASES, LEDGE, ROOT, sim7c, timeless
from tests.support.ledges import CLIMB, small
from tests.support.playing import COMMANDS, counting_games

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(*arguments, folder=ROOT):
    """`folder` decides which sim7c a worker finds."""
    command = [sys.executable, "-m", "dask", *map(str, arguments), *ON_LOOPBACK]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler(folder):
    file = folder / "scheduler.json"
    with dask("scheduler", "--port", 0, "--scheduler-file", file, folder=folder) as process:
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert process.poll() is None
            time.sleep(0.05)
        yield json.loads(file.read_text())["address"], process


@contextmanager
def worker(address, *, folder=ROOT):
    """In the cluster from the start of the block to its end."""
    with Client(address, set_as_default=False) as client:
        others = set(client.nthreads())
        with dask("worker", address, "--nthreads", 1, "--no-nanny", folder=folder) as process:
            while set(client.nthreads()) <= others:
                assert process.poll() is None
                time.sleep(0.05)
            yield process
        while set(client.nthreads()) - others:
            time.sleep(0.05)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    run(LEDGE, games=1)  # compiled here, and not by each worker
    with scheduler(tmp_path_factory.mktemp("dask")) as (address, _), worker(address):
        yield address


def test_every_command_gives_what_threads_give(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sim7c.report.page.rendered", lambda figure, kind: b"")
    commands = [[name, small(tmp_path), *options] for name, options in COMMANDS.items()]
    commands += [["route", CASES / "trek.csv", "--games", 30_000], ["solve", CASES / "gamble.toml", "--games", 500]]
    commands += [["advise", CASES / "gamble.toml", "--games", 500]]
    for command in commands:
        expected = timeless(sim7c(*command, "--json").json)
        with counting_games() as played_here:
            assert timeless(sim7c(*command, "--json", "--cluster", address).json) == expected
        assert sum(played_here) == 0


def test_the_rows_of_a_shipped_curse_are_the_same(address, tmp_path):
    here = run("voracious-goddess", players=3, games=300, out=tmp_path / "here.parquet")
    assert run("voracious-goddess", players=3, games=300, out=tmp_path / "a.pq", cluster=address).games.equals(
        here.games
    )


def play(pool, progress=None):
    queue = cells.CellQueue([CellSpec(load(LEDGE), 1, "normal", "steady")])
    return queue.play(pool, seed=3, budget=Budget(40_000), progress=ProgressTracker(progress))[0].to_dict()


def test_a_worker_that_is_killed_midway_changes_nothing(address):
    with Pool() as pool:
        expected = play(pool)
    with worker(address) as victim, Pool(cluster=address, block=2000) as pool:
        assert play(pool, lambda update: update.done >= 10_000 and victim.kill()) == expected
        assert victim.poll() is not None


@pytest.fixture
def another_sim7c(tmp_path):
    (tmp_path / "sim7c").mkdir()
    (tmp_path / "sim7c" / "__init__.py").write_text('__version__ = "0.0.1"')
    (tmp_path / "sim7c" / "runner.py").write_text("")
    return tmp_path


def test_a_worker_of_another_version_is_refused_whenever_it_joins(address, another_sim7c):
    with Pool(cluster=address, block=500) as pool, worker(address, folder=another_sim7c):
        refusal = sim7c("run", LEDGE, "--cluster", address).refusal
        assert f"has sim7c 0.0.1, and this is version {__version__}" in refusal
        with pytest.raises(InputError, match=r"has sim7c 0\.0\.1"):
            play(pool)


def test_a_worker_of_another_python_is_refused(address, monkeypatch):
    monkeypatch.setattr(cluster, "_PYTHON", "3.1")
    assert "has Python 3." in sim7c("run", LEDGE, "--cluster", address).refusal


def test_a_cluster_with_no_worker_and_one_that_is_lost(tmp_path, monkeypatch):
    with scheduler(tmp_path) as (address, process):
        monkeypatch.setattr(cluster, "WORKER_SECONDS", 0)
        assert "has no worker (start one" in sim7c("run", LEDGE, "--cluster", address).refusal
        with ExitStack() as stack:
            stack.enter_context(dask("worker", address, "--nthreads", 1, "--no-nanny"))
            monkeypatch.setattr(cluster, "WORKER_SECONDS", 600)
            pool = stack.enter_context(Pool(cluster=address, block=500))
            with pytest.raises(InputError, match="lost the connection"):
                play(pool, lambda update: process.kill())


def test_a_local_cluster_listens_on_loopback_alone_and_leaves_nothing():
    me = psutil.Process()
    earlier = set(me.children(recursive=True))
    with Pool() as pool:
        expected = play(pool)
    with Pool(1, cluster="local") as pool:
        assert play(pool) == expected
        started = [
            one for one in set(me.children(recursive=True)) - earlier if "resource_tracker" not in str(one.cmdline())
        ]
        sockets = [one for process in [me, *started] for one in process.net_connections() if one.status == "LISTEN"]
    assert started
    assert {one.laddr.ip for one in sockets} == {"127.0.0.1"}
    assert not psutil.wait_procs(started, timeout=10)[1]


@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_scheduler_is_an_error(monkeypatch, listening):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        if listening:
            reserved.listen()
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        assert f"no Dask scheduler answers at {address}" in sim7c("run", LEDGE, "--cluster", address).refusal


@pytest.mark.parametrize("text", ["", "locl", "8786", "tcp://", "two words:1"])
def test_what_is_no_address_is_refused(monkeypatch, text):
    monkeypatch.delattr(cluster, "Cluster")  # nothing may be dialled
    assert "cluster: cannot read" in sim7c("run", LEDGE, "--cluster", text).refusal


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "sim7c[cluster]" in sim7c("sweep", LEDGE, "--vary", f"{CLIMB}.cost=1..2", "--cluster", "local").refusal
