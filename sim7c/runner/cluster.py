"""Blocks of games on Dask workers. Only this module knows Dask, and it is imported only when a cluster is asked for.

Each task carries its work, so a block needs nothing from any other worker, and Dask plays it again if its worker is
lost. The scheduler sees only bytes, and needs no sim7c.
"""

import asyncio
import logging
import os
import pickle
import re
import sys
import time
import zlib
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from types import ModuleType
from typing import Any, TypeVar

from sim7c import cancellation
from sim7c.errors import Cancelled, InputError
from sim7c.global_state import SharedContext, ignoring_warnings
from sim7c.notes import announce
from sim7c.runner import fingerprints
from sim7c.runner.blocks import Span

T = TypeVar("T")

CONNECT_SECONDS = 3.0
_RECONNECT_SECONDS = 10  # with a scheduler that has answered once
WORKER_SECONDS = 60  # how long a cluster may stand without a worker
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})/?")
_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_LOOPBACK = "127.0.0.1"
_RECOUNT_SECONDS = 1.0
_PAYLOADS_KEPT = 16


def connect(address: str, processes: int) -> "Cluster":
    """Join a scheduler, or for `local` start this many processes. A cluster that starts too late is closed again."""
    started: Future[Cluster] = Future()

    def start() -> "Cluster":
        _require_usable(address)
        started.set_result(Cluster(address, processes))
        return started.result()

    try:
        return cancellation.cancellable(start)
    except Cancelled:
        started.add_done_callback(lambda late: late.result().close())
        raise


def _require_usable(address: object) -> None:
    """Raise InputError if the address is malformed, or Dask is not installed."""
    match = _ADDRESS.fullmatch(address) if isinstance(address, str) else None
    if address != "local" and not (match and 0 < int(match[1]) < 1 << 16):
        raise InputError(f'cluster: cannot read "{address!s:.100}" (write local, or an address as tcp://HOST:8786)')
    try:
        import distributed  # noqa: F401
    except ImportError:
        raise InputError('cluster: it needs Dask, which is not installed (pip install "sim7c[cluster]")') from None


class Cluster:
    """The `Backend` that plays on a scheduler's workers, or for `local` on new processes."""

    block_seconds = 0.25  # long beside the cost of a task, and short beside a cell

    def __init__(self, address: str, processes: int) -> None:
        self._address = address
        self._payloads: OrderedDict[str, bytes] = OrderedDict()
        self._threads, self._counted = 0, -_RECOUNT_SECONDS
        with ExitStack() as stack:
            stack.enter_context(_SILENT_LOGS)
            stack.enter_context(ignoring_warnings("Sending large graph"))
            self._client = self._connect(stack, processes)
            self._executor = self._client.get_executor(pure=False)
            self._await_workers()
            self._inspect_workers()
            self._resources = stack.pop_all()

    def close(self) -> None:
        """Leave the cluster, and stop it if it is a local one."""
        self._resources.close()

    @property
    def workers(self) -> int:
        """The number of threads on all workers. It is counted again every second, as workers may come and go."""
        if time.monotonic() - self._counted >= _RECOUNT_SECONDS:
            with self._translating_errors():
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return self._threads

    def submit(self, span: Span[T], first: int, count: int) -> Callable[[], tuple[T, float]]:
        """Start a block. Returns a function that waits for its result and the seconds that it took."""
        name = fingerprints.fingerprint(span.play)
        if name not in self._payloads:
            self._payloads[name] = zlib.compress(pickle.dumps((span.play, span.prepare)), 1)
            if len(self._payloads) > _PAYLOADS_KEPT:
                self._payloads.popitem(last=False)
        with self._translating_errors():
            future = self._executor.submit(_task(), fingerprints.build(), self._payloads[name], first, count)
        return lambda: self._result(future)

    def _result(self, future: "Future[Any]") -> Any:
        while not future.done():
            cancellation.check()
            self._await_workers()
            wait([future], timeout=cancellation.POLL_SECONDS)
        with self._translating_errors():
            worker, build, played = future.result()
        self._require_same(worker, build)  # it may have joined since the start
        return pickle.loads(played)

    def _connect(self, stack: ExitStack, processes: int) -> Any:
        from distributed import Client

        where: Any = self._address.rstrip("/")
        try:
            if where == "local":
                where = _start_local(stack, processes)
            else:
                with ThreadPoolExecutor(1) as aside:  # a notebook's thread has an event loop already
                    aside.submit(asyncio.run, _probe(where)).result()
            client = Client(where, timeout=_RECONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # whatever listens there may answer anything
            if self._address == "local":
                raise InputError(f"cluster: cannot start a local one: {error}") from None
            raise InputError(
                f"cluster: no Dask scheduler answers at {self._address} (start one with `dask scheduler`)"
            ) from None
        stack.callback(_close_quietly, client)
        return client

    def _await_workers(self) -> None:
        if not self.workers:
            announce(f"The cluster at {self._address} has no worker. Waiting {WORKER_SECONDS} s for one.")
            start = time.monotonic()
            while not self.workers:
                cancellation.check()
                if time.monotonic() - start > WORKER_SECONDS:
                    raise InputError(f"cluster: {self._address} has no worker (start one with `dask worker ADDRESS`)")
                time.sleep(cancellation.POLL_SECONDS)

    def _inspect_workers(self) -> None:
        with self._translating_errors():
            for worker, versions in self._client.get_versions()["workers"].items():
                if not (python := versions["host"]["python"]).startswith(f"{_PYTHON}."):
                    raise InputError(f"cluster: the worker at {worker} has Python {python}, and this is {_PYTHON}")
            for worker, (_, build, _) in self._client.run(_task(), None, b"", 0, 0, on_error="ignore").items():
                self._require_same(worker, build)

    def _require_same(self, worker: str, build: str | None) -> None:
        if build != fingerprints.build():
            has = "no sim7c" if build is None else f"sim7c {build}"
            raise InputError(
                f"cluster: the worker at {worker} has {has}, and this is version {fingerprints.build()}. "
                "Install the same version on every worker, and start them again."
            )

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise InputError(f"cluster: the workers of {self._address} keep dying; their logs may say why") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise InputError(f"cluster: lost the connection to {self._address}") from None


def play_payload(payload: bytes, first: int, count: int) -> bytes:
    """Play one block on a worker. Returns the pickled result and the seconds that it took."""
    play, prepare = _unpickled(payload)
    prepare()
    start = time.perf_counter()
    return pickle.dumps((play(first, count), time.perf_counter() - start))


@lru_cache(maxsize=4)
def _unpickled(payload: bytes) -> Any:
    return pickle.loads(zlib.decompress(payload))


def _task() -> Callable[[str | None, bytes, int, int], tuple[str, str | None, bytes]]:
    """Return the function that workers run. Being nested, it is sent as code, and so runs where sim7c is missing."""

    def sim7c_games(wanted: str | None, payload: bytes, first: int, count: int) -> tuple[str, str | None, bytes]:
        from importlib import import_module

        worker, build = import_module("distributed").get_worker().address if wanted else "", None
        try:
            build = import_module("sim7c").__version__
            build = import_module("sim7c.runner.fingerprints").build()
        except (ImportError, AttributeError):
            return worker, build, b""
        if build != wanted:
            return worker, build, b""
        return worker, build, import_module("sim7c.runner.cluster").play_payload(payload, first, count)

    return sim7c_games


async def _probe(address: str) -> None:
    """Check that a scheduler answers. Dask's own timeout does not cover a port that connects and then says nothing."""
    from distributed import Security
    from distributed.comm import connect

    async with asyncio.timeout(CONNECT_SECONDS):
        line = await connect(address, **Security().get_connection_args("client"))
        await line.close()


def _start_local(stack: ExitStack, processes: int) -> Any:
    """Start a cluster on this machine, with every socket on loopback and no dashboard."""
    from distributed import LocalCluster

    stack.enter_context(_NO_PAGES)
    with _SPAWNING:
        cluster = LocalCluster(
            n_workers=processes,
            threads_per_worker=1,
            host=_LOOPBACK,
            scheduler_port=0,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},
            memory_limit=0,
            silence_logs=logging.CRITICAL,
            preload=["import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"],  # this process hears Ctrl-C
        )
    stack.callback(_close_quietly, cluster)
    return cluster


@contextmanager
def _spawning() -> Iterator[None]:
    """Keep new processes from running the caller's script again, and from warning of leaks if the caller is killed."""
    script, filters = sys.modules["__main__"], os.environ.get("PYTHONWARNINGS")
    sys.modules["__main__"] = ModuleType("__main__")
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker" + (f",{filters}" if filters else "")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        del os.environ["PYTHONWARNINGS"]
        os.environ.update({} if filters is None else {"PYTHONWARNINGS": filters})


def _close_quietly(part: Any) -> None:
    with suppress(Exception):  # the games are played, or an error that says more is on its way
        part.close(timeout=CONNECT_SECONDS)


@contextmanager
def _silencing_logs() -> Iterator[None]:
    """Dask logs a traceback for each lost worker. This module raises an error for whatever matters to the user."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado.application")]
    levels = [logger.level for logger in loggers]
    try:
        for logger in loggers:
            logger.setLevel(logging.CRITICAL + 1)
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


@contextmanager
def _serving_no_pages() -> Iterator[None]:
    import dask

    with dask.config.set({f"distributed.{part}.http.routes": [] for part in ("scheduler", "worker")}):
        yield


_SILENT_LOGS, _NO_PAGES, _SPAWNING = map(SharedContext, (_silencing_logs, _serving_no_pages, _spawning))
