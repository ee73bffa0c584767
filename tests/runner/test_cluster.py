"""Real Dask processes on loopback give what threads give. Every address here is one that the test itself holds."""

import asyncio
import json
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
from distributed import Client, Security
from distributed.comm import connect

from sim7c import InputError, __version__, load, run
from sim7c.runner import CellSpec, Keep, Runner, Variant, cluster
from sim7c.runner.cache import forget_games
from sim7c.runner.pool import Pool
from sim7c.runner.progress import ProgressTracker
from tests.support.command import CASES, LEDGE, ROOT, sim7c, timeless
from tests.support.forks import RICH_HILL, fork
from tests.support.ledges import CLIMB, small
from tests.support.playing import COMMANDS, counting_games

TLS_ALERT = b"\x15"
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
def shared_scheduler(tmp_path_factory):
    run(LEDGE, games=1)  # compiled here, and not by each worker
    with scheduler(tmp_path_factory.mktemp("dask")) as (address, process), worker(address):
        yield address, process


@pytest.fixture
def address(shared_scheduler):
    return shared_scheduler[0]


def test_every_command_gives_what_threads_give(address, tmp_path, monkeypatch, without_figures):
    monkeypatch.chdir(tmp_path)
    commands = [[name, small(tmp_path), *options] for name, options in COMMANDS.items()]
    commands += [["route", CASES / "trek.csv", "--games", 30_000]]
    commands += [["ways", fork(tmp_path, *RICH_HILL).provenance.label, "--games", 50]]
    for command in commands:
        expected = timeless(sim7c(*command, "--json").json)
        with counting_games() as played_here:
            assert timeless(sim7c(*command, "--json", "--cluster", address).json) == expected
        assert sum(played_here) == 0


def test_the_rows_of_a_shipped_curse_are_the_same(address, tmp_path):
    here = run("voracious-goddess", players=3, games=300, out=tmp_path / "here.parquet")
    forget_games()
    assert run("voracious-goddess", players=3, games=300, out=tmp_path / "a.pq", cluster=address).games.equals(
        here.games
    )


def play(pool, progress=None):
    forget_games()
    variant = Variant(CellSpec(load(LEDGE), 1, "normal", "steady"), keep=Keep.DETAILS)
    (tally,) = Runner(pool, 3, ProgressTracker(progress)).play([variant], 40_000)
    return tally.to_dict()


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


@pytest.mark.skipif(sys.platform == "win32", reason="A suspended process is the stand-in for a silent machine.")
@pytest.mark.parametrize(
    ("request_name", "message"),
    [
        ("__init__", "no Dask scheduler answers"),
        ("nthreads", "lost the connection"),
        ("get_versions", "lost the connection"),
        ("run", "lost the connection"),
        ("submit", "lost the connection"),
    ],
)
def test_a_scheduler_that_goes_silent_at_any_request_is_an_error(shared_scheduler, monkeypatch, request_name, message):
    address, process = shared_scheduler
    send = getattr(Client, request_name)

    def suspend_and_send(*arguments, **options):
        monkeypatch.setattr(cluster, "SILENCE_SECONDS", 0.3)
        psutil.Process(process.pid).suspend()
        return send(*arguments, **options)

    monkeypatch.setattr(Client, request_name, suspend_and_send)
    if request_name == "__init__":
        monkeypatch.setattr(cluster, "SILENCE_SECONDS", 0.3)
    try:
        assert message in sim7c("run", LEDGE, "--cluster", address).refusal
    finally:
        psutil.Process(process.pid).resume()


def accepts_a_stranger(port):
    """Try the ways in that are open to someone who lacks the cluster's certificate."""
    with socket.create_connection(("127.0.0.1", port), timeout=30) as plain, suppress(ConnectionError):
        plain.sendall(b"GET /health HTTP/1.0\r\n\r\n")
        if plain.recv(100)[:1] not in (b"", TLS_ALERT):
            return True

    async def handshake(context):
        connection = await connect(f"tls://127.0.0.1:{port}", timeout=1, ssl_context=context)
        await connection.close()

    without_certificate = ssl.create_default_context()
    with_another_certificate = Security.temporary().get_connection_args("client")["ssl_context"]
    for context in (without_certificate, with_another_certificate):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        with suppress(OSError):
            asyncio.run(handshake(context))
            return True
    return False


def test_a_local_cluster_admits_no_stranger_and_leaves_nothing():
    def listening(processes):
        return {link.laddr for process in processes for link in process.net_connections() if link.status == "LISTEN"}

    me = psutil.Process()
    earlier_children, earlier_addresses = set(me.children(recursive=True)), listening([me])
    with Pool() as pool:
        expected = play(pool)
    with Pool(1, cluster="local") as pool:
        children = set(me.children(recursive=True)) - earlier_children
        started = [child for child in children if "resource_tracker" not in str(child.cmdline())]
        addresses = listening([me, *started]) - earlier_addresses
        assert {address.ip for address in addresses} == {"127.0.0.1"}
        assert [address for address in addresses if accepts_a_stranger(address.port)] == []
        assert play(pool) == expected
    assert started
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
    monkeypatch.delattr(cluster, "DaskBackend")  # nothing may be dialled
    assert "cluster: cannot read" in sim7c("run", LEDGE, "--cluster", text).refusal


@pytest.mark.parametrize("package", ["distributed", "cryptography"])
def test_without_a_package_the_message_names_the_extra(monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    assert "sim7c[cluster]" in sim7c("sweep", LEDGE, "--vary", f"{CLIMB}.cost=1..2", "--cluster", "local").refusal
