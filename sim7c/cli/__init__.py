"""The `sim7c` command. Each subcommand is one thin file over one call of the API, listed in app.py."""

import atexit
import errno
import gc
import io
import os
import sys
from contextlib import suppress

from sim7c.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130


def main() -> None:
    """Run the command. Bad input exits with 2 and Ctrl-C with 130, both without a traceback."""
    # The linear algebra library would start a thread for each core, only to leave them idle.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or Python would search all of numba for garbage on its way out
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        from sim7c.cli.app import app
        from sim7c.cli.output import printing_notes

        try:
            with printing_notes():
                app(prog_name="sim7c")
        finally:
            _flush_output()
    except InputError as error:
        from sim7c.cli.output import note

        note(f"error: {error}")
        sys.exit(BAD_INPUT)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        print(f"error: {error.strerror}", file=sys.stderr, flush=True)  # standard output: files report their own
        os._exit(BAD_INPUT)  # a normal exit would try to write it again
    except KeyboardInterrupt:
        _leave_at_once()
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:  # typer's word for Ctrl-C
            _leave_at_once()
        raise


def _flush_output() -> None:
    with suppress(BrokenPipeError):
        sys.stdout.flush()


def _leave_at_once() -> None:
    """Scratch files are gone by now. A normal exit would wait for threads that are compiling or playing."""
    print("\nInterrupted.", file=sys.stderr, flush=True)
    os._exit(INTERRUPTED)
