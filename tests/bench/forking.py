"""Servers and workers forked from one process that has done their imports.

Imports take most of the time of a short browser test. Only on Linux is forking safe.
"""

import multiprocessing
import os
import sys
import time
from functools import partial
from multiprocessing import forkserver
from types import SimpleNamespace

_IMPORTS = ["pytest", "sim.cli.app", "sim.bench.server", "sim.balance.tuner", "uvicorn.loops.auto"]


def _process(said, target, args, daemon=False):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(_IMPORTS)
    return processes.Process(target=_logged, args=(said, target, *args), daemon=daemon)


def _logged(said, target, *args):
    os.dup2(os.open(said, os.O_WRONLY | os.O_APPEND), 2)
    while said.with_name("hold").exists():
        time.sleep(0.02)
    target(*args)


def _serve(folder, arguments, said, output):
    from nicegui import run

    from sim.bench.results import worker
    from sim.cli import main

    forkserver._forkserver.ensure_running = lambda: None  # or it would start one of its own
    run.setup = lambda: None  # its pool is never used, and would be left behind by a kill
    forked = SimpleNamespace(Pipe=multiprocessing.Pipe, Process=partial(_process, said))
    worker.multiprocessing = SimpleNamespace(get_context=lambda _: forked)
    sys.stdout = os.fdopen(os.dup(output.fileno()), "w")
    os.chdir(folder)
    sys.argv[1:] = arguments
    main()


def fork_command(folder, arguments, said):
    """`hitlab` with these arguments. It has what the tests use of a `Popen`."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    with ours, theirs:
        process = _process(said, _serve, (folder, arguments, said, theirs))
        process.start()
        output = os.fdopen(os.dup(ours.fileno()))
    return SimpleNamespace(stdout=output, kill=process.kill, wait=process.join)
