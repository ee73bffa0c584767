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
import warnings
import zlib
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from sim7c.errors import InputError
from sim7c.runner import fingerprints
from sim7c.runner.progress import announce

if TYPE_CHECKING:
    from sim7c.runner.pool import Span

T = TypeVar("T")

CONNECT_SECONDS = 3.0
_PATIENCE_SECONDS = 10  # with a scheduler that has answered once
WORKER_SECONDS = 60  # how long a cluster may stand without a worker
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})/?")
_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_LOOPBACK = "127.0.0.1"
_POLL_SECONDS = 0.1
_HEADCOUNT_SECONDS = 1.0
_PARCELS_KEPT = 16


def require_usable(address: object) -> None:
    """Refuse at once what cannot be joined."""
    match = _ADDRESS.fullmatch(address) if isinstance(address, str) else None
    if address != "local" and not (match and 0 < int(match[1]) < 1 << 16):
        raise InputError(f'cluster: cannot read "{address!s:.100}" (write local, or an address as tcp://HOST:8786)')
    try:
        import distributed  # noqa: F401
    except ImportError:
        raise InputError("cluster: it needs Dask, which is not installed (pip install 'sim7c[cluster]')") from None


class Cluster:
    """A scheduler's workers, or for `local` this many new processes. `close` it."""

    block_seconds = 0.25  # long beside the cost of a task, and short beside a cell

    def __init__(self, address: str, processes: int) -> None:
        self._address = address
        self._parcels: OrderedDict[str, bytes] = OrderedDict()
        self._threads, self._counted = 0, -_HEADCOUNT_SECONDS
        with ExitStack() as stack:
            stack.enter_context(_quiet())
            self._client = self._connect(stack, processes)
            self._executor = self._client.get_executor(pure=False)
            self._await_workers()
            self._inspect_workers()
            self.close = stack.pop_all().close

    @property
    def workers(self) -> int:
        """The threads of all workers. Workers may come and go."""
        if time.monotonic() - self._counted >= _HEADCOUNT_SECONDS:
            with self._failing():
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return self._threads

    def submit(self, span: "Span[T]", first: int, count: int) -> Callable[[], tuple[T, float]]:
        """Start a block. What is returned waits for its result and the seconds that it took."""
        name = fingerprints.fingerprint(span.play)
        if name not in self._parcels:
            self._parcels[name] = zlib.compress(pickle.dumps((span.play, span.prepare)), 1)
            if len(self._parcels) > _PARCELS_KEPT:
                self._parcels.popitem(last=False)
        with self._failing():
            future = self._executor.submit(_task(), fingerprints.build(), self._parcels[name], first, count)
        return lambda: self._result(future)

    def _result(self, future: "Future[Any]") -> Any:
        while not future.done():
            self._await_workers()
            wait([future], timeout=_POLL_SECONDS)
        with self._failing():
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
                    aside.submit(asyncio.run, _greet(where)).result()
            client = Client(where, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except Exception as error:  # whatever listens there may answer anything
            if self._address == "local":
                raise InputError(f"cluster: cannot start a local one: {error}") from None
            raise InputError(
                f"cluster: no Dask scheduler answers at {self._address} (start one with `dask scheduler`)"
            ) from None
        stack.callback(_leave, client)
        return client

    def _await_workers(self) -> None:
        if not self.workers:
            announce(f"The cluster at {self._address} has no worker. Waiting {WORKER_SECONDS} s for one.")
            start = time.monotonic()
            while not self.workers:
                if time.monotonic() - start > WORKER_SECONDS:
                    raise InputError(f"cluster: {self._address} has no worker (start one with `dask worker ADDRESS`)")
                time.sleep(_POLL_SECONDS)

    def _inspect_workers(self) -> None:
        with self._failing():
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
    def _failing(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise InputError(f"cluster: the workers of {self._address} keep dying; their logs may say why") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise InputError(f"cluster: lost the connection to {self._address}") from None


def play_parcel(parcel: bytes, first: int, count: int) -> bytes:
    """What a worker does with a block."""
    play, prepare = _opened(parcel)
    prepare()
    start = time.perf_counter()
    return pickle.dumps((play(first, count), time.perf_counter() - start))


@lru_cache(maxsize=4)
def _opened(parcel: bytes) -> Any:
    return pickle.loads(zlib.decompress(parcel))


def _task() -> Callable[[str | None, bytes, int, int], tuple[str, str | None, bytes]]:
    """A nested function travels as code, so it can report on a worker that has another sim7c, or none."""

    def sim7c_games(wanted: str | None, parcel: bytes, first: int, count: int) -> tuple[str, str | None, bytes]:
        from importlib import import_module

        worker, build = import_module("distributed").get_worker().address if wanted else "", None
        try:
            build = import_module("sim7c").__version__
            build = import_module("sim7c.runner.fingerprints").build()
        except (ImportError, AttributeError):
            return worker, build, b""
        if build != wanted:
            return worker, build, b""
        return worker, build, import_module("sim7c.runner.cluster").play_parcel(parcel, first, count)

    return sim7c_games


async def _greet(address: str) -> None:
    """Dask's own timeout does not cover a port that accepts a connection and then says nothing."""
    from distributed import Security
    from distributed.comm import connect

    async with asyncio.timeout(CONNECT_SECONDS):
        line = await connect(address, **Security().get_connection_args("client"))
        await line.close()


def _start_local(stack: ExitStack, processes: int) -> Any:
    """Every socket is on loopback, and there is no dashboard."""
    import dask
    from distributed import LocalCluster

    no_pages: dict[str, Any] = {f"distributed.{part}.http.routes": [] for part in ("scheduler", "worker")}
    stack.enter_context(dask.config.set(no_pages))
    with _spawning():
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
    stack.callback(_leave, cluster)
    return cluster


@contextmanager
def _spawning() -> Iterator[None]:
    """New processes neither run the caller's script again, nor warn of what a killed caller leaves them to tidy."""
    script, filters = sys.modules["__main__"], os.environ.get("PYTHONWARNINGS")
    sys.modules["__main__"] = ModuleType("__main__")
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker" + (f",{filters}" if filters else "")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        del os.environ["PYTHONWARNINGS"]
        os.environ.update({} if filters is None else {"PYTHONWARNINGS": filters})


def _leave(part: Any) -> None:
    with suppress(Exception):  # the games are played, or an error that says more is on its way
        part.close(timeout=CONNECT_SECONDS)


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for each lost worker. What matters to the user is raised from here."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado.application")]
    levels = [logger.level for logger in loggers]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            for logger in loggers:
                logger.setLevel(logging.CRITICAL + 1)
            yield
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)
