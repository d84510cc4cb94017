"""Runs the command in a process of its own, forked from one that has done the importing, which takes seconds."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_forking = multiprocessing.get_context("forkserver")
_forking.set_forkserver_preload(["testbed.preloaded"])


def run_forked(arguments, env, stdin, cwd):
    """As `subprocess.run` would give, with the output captured as text."""
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        streams[0].write_text(stdin, encoding="utf-8")
        process = _forking.Process(target=_as_the_command, args=(arguments, env, streams, cwd))
        process.start()
        try:
            process.join()
        finally:
            process.kill()  # if the test timed out
        return subprocess.CompletedProcess(
            arguments, process.exitcode, *(stream.read_text(encoding="utf-8") for stream in streams[1:])
        )


def _as_the_command(arguments, env, streams, cwd):
    from gotgan.interfaces.cli import main

    for number, stream in enumerate(streams):
        os.dup2(os.open(stream, os.O_RDWR | os.O_CREAT), number)
    sys.stdin, sys.argv = os.fdopen(0, encoding="utf-8"), ["gotgan", *arguments]
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    main()
