"""Playing blocks of games on Dask workers.

This is the only module that uses Dask, and it is imported only when the user asks for a cluster. Each task carries
everything that is needed to play its block, so Dask can repeat it on another worker if a worker is lost. The scheduler
handles only bytes, and does not need sim7c to be installed.
"""

import asyncio
import logging
import os
import pickle
import re
import signal
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

from cachetools import LRUCache

from sim7c import cancellation
from sim7c.cancellation import in_background
from sim7c.errors import Cancelled, InputError
from sim7c.global_state import SharedContext, ignoring_warnings
from sim7c.notes import announce
from sim7c.runner import fingerprints
from sim7c.runner.blocks import PlayedBlock, Span

T = TypeVar("T")

CONNECT_SECONDS = 3.0  # The time allowed for the first connection to a scheduler, and for closing a connection.
SILENCE_SECONDS = 10.0  # A scheduler that leaves a request unanswered for this long is treated as lost.
WORKER_SECONDS = 60  # How long to wait for a worker to join a cluster that has none.
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})/?")
_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_LOOPBACK = "127.0.0.1"
_RECOUNT_SECONDS = 1.0
_MAX_CACHED_PAYLOADS = 16


def connect(address: str, processes: int) -> "DaskBackend":
    """Connect to a Dask scheduler, or start a cluster on this machine.

    If the call is cancelled while it is connecting, the connection is closed as soon as it has been made.

    Args:
        address: The scheduler's address, or `local` to start a new cluster.
        processes: The number of worker processes to start for `local`.
    """
    started: Future[DaskBackend] = Future()

    def start() -> "DaskBackend":
        _require_usable(address)
        started.set_result(DaskBackend(address, processes))
        return started.result()

    try:
        return cancellation.cancellable(start)
    except Cancelled:
        started.add_done_callback(lambda late: late.result().close())
        raise


def _require_usable(address: object) -> None:
    """Raise InputError if the address is malformed, or if a package that the cluster needs is not installed."""
    match = _ADDRESS.fullmatch(address) if isinstance(address, str) else None
    if address != "local" and not (match and 0 < int(match[1]) < 1 << 16):
        raise InputError(f'cluster: cannot read "{address!s:.100}" (write local, or an address as tcp://HOST:8786)')
    for package in ("distributed", "cryptography") if address == "local" else ("distributed",):
        try:
            import_module(package)
        except ImportError:
            raise InputError(
                f'cluster: it needs the package {package}, which is not installed (pip install "sim7c[cluster]")'
            ) from None


class DaskBackend:
    """Plays batches of games on the workers of a Dask scheduler, or on new processes of this machine."""

    block_seconds = 0.25  # Blocks of this length make Dask's overhead for each task negligible.

    def __init__(self, address: str, processes: int) -> None:
        self._address = address
        self._payloads: LRUCache[str, bytes] = LRUCache(_MAX_CACHED_PAYLOADS)
        self._threads, self._counted_at = 0, -_RECOUNT_SECONDS
        with ExitStack() as stack:
            stack.enter_context(_SILENT_LOGS)
            stack.enter_context(ignoring_warnings("Sending large graph"))
            self._client = self._connect(stack, processes)
            self._executor = self._client.get_executor(pure=False)
            self._await_workers()
            self._check_worker_versions()
            self._resources = stack.pop_all()

    def close(self) -> None:
        """Disconnect from the cluster, and shut it down if it was started on this machine."""
        self._resources.close()

    @property
    def workers(self) -> int:
        """The total number of threads on all workers.

        The scheduler is asked again once a second, because workers can join and leave. This request is also how we
        notice that the scheduler has stopped answering.
        """
        if time.monotonic() - self._counted_at >= _RECOUNT_SECONDS:
            with self._translating_errors():
                self._threads = sum(_await_scheduler(in_background(self._client.nthreads)).values())
            self._counted_at = time.monotonic()
        return self._threads

    def submit(self, span: Span, first: int, count: int) -> Callable[[], tuple[PlayedBlock, float]]:
        """Start playing `count` games on a worker, beginning with game number `first`.

        Returns:
            A function that waits for the games, and returns their result and the seconds that they took.
        """
        key = fingerprints.fingerprint(span.play)
        if key not in self._payloads:
            self._payloads[key] = zlib.compress(pickle.dumps((span.play, span.prepare)), 1)
        with self._translating_errors():
            future = self._executor.submit(_task(), fingerprints.build(), self._payloads[key], first, count)
        return partial(self._block_result, future)

    def _block_result(self, future: "Future[Any]") -> Any:
        worker, build, played = self._await_answer(future)
        self._require_same_build(worker, build)  # The worker may have joined after the versions were first checked.
        return pickle.loads(played)

    def _await_answer(self, future: "Future[T]") -> T:
        """Wait for a result from the workers. There is no time limit, as long as the scheduler keeps answering."""
        while not future.done():
            cancellation.check()
            self._await_workers()
            wait([future], timeout=cancellation.POLL_SECONDS)
        with self._translating_errors():
            return future.result()

    def _connect(self, stack: ExitStack, processes: int) -> Any:
        from distributed import Client

        target: Any = self._address.rstrip("/")
        try:
            if target == "local":
                target = _start_local(stack, processes)
            else:
                cancellation.wait_for(in_background(lambda: asyncio.run(_probe(target))))
            connecting = in_background(partial(Client, target, timeout=SILENCE_SECONDS, set_as_default=False))
            # The client must be closed even if it finishes connecting after we have given up on it.
            stack.callback(connecting.add_done_callback, _close_client)
            return _await_scheduler(connecting)
        except Cancelled:
            raise
        except Exception as error:  # If the address belongs to another kind of server, any error is possible.
            if self._address == "local":
                raise InputError(f"cluster: cannot start a local one: {error}") from None
            raise InputError(
                f"cluster: no Dask scheduler answers at {self._address} (start one with `dask scheduler`)"
            ) from None

    def _await_workers(self) -> None:
        if not self.workers:
            announce(f"The cluster at {self._address} has no worker. Waiting {WORKER_SECONDS} s for one.")
            start = time.monotonic()
            while not self.workers:
                cancellation.check()
                if time.monotonic() - start > WORKER_SECONDS:
                    raise InputError(f"cluster: {self._address} has no worker (start one with `dask worker ADDRESS`)")
                time.sleep(cancellation.POLL_SECONDS)

    def _check_worker_versions(self) -> None:
        """Raise InputError if a worker has a different version of Python or of sim7c than this process."""
        for worker, versions in self._await_answer(in_background(self._client.get_versions))["workers"].items():
            if not (python := versions["host"]["python"]).startswith(f"{_PYTHON}."):
                raise InputError(f"cluster: the worker at {worker} has Python {python}, and this is {_PYTHON}")
        ask_for_builds = partial(self._client.run, _task(), None, b"", 0, 0, on_error="ignore")
        for worker, (_, build, _) in self._await_answer(in_background(ask_for_builds)).items():
            self._require_same_build(worker, build)

    def _require_same_build(self, worker: str, build: str | None) -> None:
        if build != fingerprints.build():
            has = "no sim7c" if build is None else f"sim7c {build}"
            raise InputError(
                f"cluster: the worker at {worker} has {has}, and this is version {fingerprints.build()}. "
                "Install the same version on every worker, and start them again."
            )

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        """Turn Dask's errors about lost workers and lost connections into InputError."""
        from distributed import KilledWorker

        try:
            yield
        except Cancelled:
            raise
        except KilledWorker:
            raise InputError(f"cluster: the workers of {self._address} keep dying; their logs may say why") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise InputError(f"cluster: lost the connection to {self._address}") from None


def _await_scheduler(request: Future[T]) -> T:
    """Return the scheduler's answer to a request, or raise TimeoutError if none comes within `SILENCE_SECONDS`."""
    # Counting short waits, instead of reading the clock, leaves out any time during which this process was suspended.
    for _ in range(round(SILENCE_SECONDS / cancellation.POLL_SECONDS)):
        if wait([request], timeout=cancellation.POLL_SECONDS).done:
            return request.result()
        cancellation.check()
    raise TimeoutError("the scheduler does not answer")


def play_payload(payload: bytes, first: int, count: int) -> bytes:
    """Play one block of games on a worker, and return the pickled pair of its result and the seconds that it took."""
    play, prepare = _unpickled(payload)
    prepare()
    start = time.perf_counter()
    return pickle.dumps((play(first, count), time.perf_counter() - start))


@lru_cache(maxsize=4)
def _unpickled(payload: bytes) -> Any:
    return pickle.loads(zlib.decompress(payload))


def _task() -> Callable[[str | None, bytes, int, int], tuple[str, str | None, bytes]]:
    """Return the function that a worker runs to report its version of sim7c and, if that matches ours, play a block.

    Dask sends a nested function as code instead of by name, so it also runs on a worker that lacks sim7c.
    """

    def sim7c_games(wanted: str | None, payload: bytes, first: int, count: int) -> tuple[str, str | None, bytes]:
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
    """Raise an error unless a Dask scheduler completes a handshake at this address within `CONNECT_SECONDS`."""
    from distributed import Security
    from distributed.comm import connect

    async with asyncio.timeout(CONNECT_SECONDS):
        connection = await connect(address, **Security().get_connection_args("client"))
        await connection.close()


def _start_local(stack: ExitStack, processes: int) -> Any:
    """Start a Dask cluster on this machine that other users of the machine cannot use.

    Every port is on the loopback interface, and demands a TLS certificate that is created for this cluster alone.
    """
    from distributed import LocalCluster

    stack.enter_context(_NO_HTTP_ROUTES)
    # Dask imports modules from its scratch folder, and by default that is inside a folder that all users share.
    scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="sim7c-", ignore_cleanup_errors=True))
    with _SPAWNING:
        cluster = LocalCluster(
            n_workers=processes,
            threads_per_worker=1,
            host=_LOOPBACK,
            security=True,
            scheduler_port=0,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0", "local_directory": scratch},
            local_directory=scratch,
            memory_limit=0,
            silence_logs=logging.CRITICAL,
            preload=[__name__],
        )
    stack.callback(_close_quietly, cluster)
    cluster.sync(_stop_http_server, cluster.scheduler)
    return cluster


async def dask_setup(worker: Any) -> None:
    """Prepare a worker process of a local cluster. Dask calls the function with this name when the worker starts."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process handles Ctrl-C, and then stops the workers.
    await _stop_http_server(worker)


async def _stop_http_server(node: Any) -> None:
    """Close the HTTP port of a Dask scheduler or worker. It has no authentication, and Dask always opens it."""
    node.http_server.stop()


@contextmanager
def _spawning() -> Iterator[None]:
    """Set up this process for starting worker processes.

    The workers then do not run the user's main script again, and Python's resource tracker does not warn about leaked
    semaphores if this process is killed.
    """
    script, filters = sys.modules["__main__"], os.environ.get("PYTHONWARNINGS")
    sys.modules["__main__"] = ModuleType("__main__")
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker" + (f",{filters}" if filters else "")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        del os.environ["PYTHONWARNINGS"]
        os.environ.update({} if filters is None else {"PYTHONWARNINGS": filters})


def _close_client(connecting: Future[Any]) -> None:
    if connecting.exception() is None:
        _close_quietly(connecting.result())


def _close_quietly(resource: Any) -> None:
    """Close a Dask client or cluster, ignoring errors so that they cannot hide the run's result or its own error."""
    with suppress(Exception):
        resource.close(timeout=CONNECT_SECONDS)


@contextmanager
def _silencing_logs() -> Iterator[None]:
    """Turn off Dask's log messages, such as the traceback that it prints whenever a worker is lost."""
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
def _without_http_routes() -> Iterator[None]:
    """Configure Dask to serve no web pages, so that its HTTP ports reveal nothing in the moment before they close."""
    import dask

    with dask.config.set({f"distributed.{part}.http.routes": [] for part in ("scheduler", "worker")}):
        yield


_SILENT_LOGS, _NO_HTTP_ROUTES, _SPAWNING = map(SharedContext, (_silencing_logs, _without_http_routes, _spawning))
