"""What only a real process shows: signals, pipes, encodings and terminals."""

import os
import signal
import subprocess
import sys

import pytest

from sim.core import outputs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and devices")
PIPE = subprocess.PIPE


def left_in(folder):
    return [path.read_text() for path in folder.iterdir() if path.name != outputs.FOLDER]


def start(command, folder, encoding="utf-8", stdout=PIPE, stderr=PIPE):
    return subprocess.Popen(
        [sys.executable, "-m", "sim", *command.split()],
        cwd=folder,
        stdout=stdout,
        stderr=stderr,
        env=os.environ
        | {"PYTHONIOENCODING": encoding, "TERM": "xterm", "PYTHONDONTWRITEBYTECODE": "1"},
        # A test run in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_ctrl_c_stops_a_run_of_hours_and_leaves_no_file(tmp_path):
    with start("sweep hero --trials 1e11 -o out.csv", tmp_path) as run:
        assert any(b"long job" in line for line in run.stderr)
        run.send_signal(signal.SIGINT)
        assert run.communicate(timeout=60) == (b"", b"stopped: interrupted\n")
    assert run.returncode == 130 and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("hang_up", "code", "said"),
    [("SIG_IGN", 143, "terminated"), ("SIG_DFL", 129, "the terminal was closed")],
    ids=["under nohup", "in a terminal"],
)
def test_a_signal_during_a_write_leaves_the_old_file_and_no_draft(tmp_path, hang_up, code, said):
    script = f"""
import os, signal
from sim.cli import main
from sim.output import export

def write_csv(frame, file):
    unlink = os.unlink  # a second signal comes just as the draft is being removed
    os.unlink = lambda path: (signal.raise_signal(signal.SIGTERM), unlink(path))
    signal.raise_signal(signal.SIGHUP)
    signal.raise_signal(signal.SIGTERM)

signal.signal(signal.SIGHUP, signal.{hang_up})
export.write_csv = write_csv
main()
"""
    outputs.write_files({tmp_path / "out.csv": b"old"})
    command = [sys.executable, "-c", script, "sweep", "hero", "--dc=2", "--exact", "-o", "out.csv"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == code and run.stderr.endswith(f"stopped: {said}\n")
    assert left_in(tmp_path) == ["old"]


def test_a_closed_pipe_gives_a_plain_message(tmp_path):
    with start("sweep classified --df 1-200 --format csv", tmp_path) as run:
        run.stdout.readline()
        run.stdout.close()
        assert run.stderr.read().endswith(b"the output was closed before all of it was written\n")
    assert run.returncode == 141


def test_a_full_disk_gives_a_plain_message(tmp_path):
    with open("/dev/full", "w") as full, start("check", tmp_path, stdout=full) as run:
        assert run.stderr.read().endswith(b"can't write the output: no space left on device\n")
    assert run.returncode == 2


@pytest.mark.parametrize("kind", ["csv", "xlsx", "png"])
def test_a_file_that_does_not_fit_gives_a_plain_message_and_keeps_the_old_one(tmp_path, kind):
    import resource

    import matplotlib.font_manager  # noqa: F401  # builds its cache now, before the limit

    old = tmp_path / f"out.{kind}"
    outputs.write_files({old: b"old"})
    with start(f"sweep hero --dc 12 --exact -o {old.name}", tmp_path) as run:
        resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (4096, 4096))
        assert run.stderr.read().decode().endswith(f"can't write {old.name}: file too large\n")
    assert run.returncode == 2 and left_in(tmp_path) == ["old"]


def test_a_console_that_is_not_utf_8(tmp_path):
    hit = "explain classified --weapon crowbar --toughness 4 --location"
    assert b"4 x 3 = 12" in start(f"{hit} hand", tmp_path, "ascii").communicate()[0]
    assert (
        b'unknown location "\\xc9paule"'
        in start(f"{hit} Épaule", tmp_path, "ascii").communicate()[1]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_a_terminal_gets_a_progress_bar(tmp_path, encoding):
    ours, theirs = os.openpty()
    with start(
        "sweep hero --dc 12 --defense 9 --trials 1e7", tmp_path, encoding, stderr=theirs
    ) as run:
        assert b"Rolling" not in run.stdout.read()
    assert run.returncode == 0 and b"Rolling" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
