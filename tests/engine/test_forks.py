"""Forks need a process with one thread, so each test starts its own."""

import subprocess
import sys

import pytest

from tests.design.alley import SHEET, TEXT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks on Linux only")

START = """
import multiprocessing, os, signal, threading
from sim.core.listener import Cancelled, Listener, notice
from sim.engine import forks

me = os.getpid()
signal.signal(signal.SIGINT, signal.default_int_handler)

def forked(workers=2):
    with forks.beside(os.getpid, workers) as result:
        return result() != me
"""


def run(script, folder=None):
    command = [sys.executable, "-c", START + script]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=300, start_new_session=True
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done


def test_it_forks_only_when_allowed_with_workers_to_spare_and_no_other_thread():
    run("""
assert not forked()
with forks.allowed():
    assert forked() and not forked(workers=1)
    threading.Thread(target=threading.Event().wait, daemon=True).start()
    assert not forked()
""")


def test_notices_come_in_order_when_the_result_is_asked_for():
    run("""
def work():
    return notice("b"), notice("c"), os.getpid()

def job():
    with forks.allowed(), forks.beside(work, 2) as result:
        notice("a")
        assert result()[-1] != me
        notice("d")

said = []
Listener(said.append).run(job)
assert said == list("abcd")
""")


@pytest.mark.parametrize("mishap", ["1 / 0", "os.kill(os.getpid(), 9)", "(lambda: 'no pickle')"])
def test_work_that_a_fork_fails_at_is_done_here(mishap):
    run(f"""
with forks.allowed(), forks.beside(lambda: "here" if os.getpid() == me else {mishap}, 2) as result:
    assert result() == "here"
""")


def test_work_is_done_here_if_the_system_refuses_a_fork():
    run("""
def refuse():
    raise BlockingIOError

os.fork = refuse
with forks.allowed():
    assert not forked()
""")


@pytest.mark.parametrize("stop", ["os.killpg(0, signal.SIGINT)", "listener.cancel()"])
def test_a_stop_ends_endless_work_and_leaves_no_process(stop):
    run(f"""
def job():
    with forks.allowed(), forks.beside(threading.Event().wait, 2) as result:
        {stop}
        result()

listener = Listener()
try:
    listener.run(job)
except (KeyboardInterrupt, Cancelled):
    assert not multiprocessing.active_children()
else:
    assert False
""")


def test_the_command_writes_the_same_report_with_forks_as_without(write_design, tmp_path):
    write_design(text=TEXT, sheet=SHEET)  # whose first goal fails, so the tuner has work
    script = """
import sys
from sim.cli import main

started = []
os.register_at_fork(after_in_parent=lambda: started.append(1))
receive = forks._receive
forks._receive = lambda work, reading: receive(None, reading)  # so none can be done over here
sys.argv[1:] = "report -o page.html --trials 500 --workers {}".split()
try:
    main()
finally:
    print(len(started))
"""
    found = []
    for workers, started in ((1, 0), (2, 4)):  # the tuner, the audit, simpler rules and drawing
        done = run(script.format(workers), tmp_path)
        assert int(done.stdout) == started
        found.append((done.stderr, (tmp_path / "page.html").read_bytes()))
    assert found[0] == found[1]
