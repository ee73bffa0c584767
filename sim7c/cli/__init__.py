"""The `sim7c` command. Each subcommand calls one public function and prints its result; app.py lists them."""

import atexit
import errno
import gc
import io
import os
import sys

from sim7c.cli.output import note, printing_notes
from sim7c.errors import InputError
from sim7c.global_state import collecting_seldom

OUTPUT_CLOSED = CHECK_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def main() -> None:
    """Run the command. Bad input exits with 2 and Ctrl-C with 130, both without a traceback."""
    # Limit the linear algebra library to one thread. It would otherwise start an idle thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Skip garbage collection at exit, when Python would otherwise spend time scanning all of numba's objects.
    atexit.register(gc.freeze)
    _prepare_streams()
    try:
        from sim7c.cli.app import app

        try:
            with printing_notes(), collecting_seldom:
                # Turn off wildcard expansion on Windows, where typer would replace `*` (a star on a card) with file
                # names.
                app(prog_name="sim7c", windows_expand_args=False)
        finally:
            sys.stdout.flush()
    except InputError as error:
        note(f"error: {error}")
        sys.exit(BAD_INPUT)
    except OSError as error:
        _exit_if_output_failed(error)
        raise
    except KeyboardInterrupt:
        _exit_interrupted()
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:  # typer turns Ctrl-C into this exit status
            _exit_interrupted()
        raise


def _prepare_streams() -> None:
    """Let standard output and standard error accept any character. Text for a closed stream is discarded."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _exit_if_output_failed(error: OSError) -> None:
    """Exit if standard output is closed or full. Errors on files never get here, as they are raised as InputError.

    `os._exit` is used because a normal exit would try to write the output again.
    """
    closed_on_windows = os.name == "nt" and error.errno == errno.EINVAL
    if error.errno in (errno.EPIPE, errno.EBADF) or closed_on_windows:
        os._exit(OUTPUT_CLOSED)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        note(f"error: {error.strerror}")
        os._exit(BAD_INPUT)


def _exit_interrupted() -> None:
    """End the process immediately after Ctrl-C.

    A normal exit would wait for the threads that are compiling or playing. Temporary files have already been removed.
    """
    note("\nInterrupted.")
    os._exit(INTERRUPTED)
