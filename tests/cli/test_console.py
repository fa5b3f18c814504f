"""Standard output as Windows gives it, played by stand-ins."""

import errno
import io
import json
import sys

import pytest

from sim.cli import console, run


class Gone(io.StringIO):
    def write(self, text):
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize("command", ["--version", "--help"])
@pytest.mark.parametrize(("platform", "code"), [("win32", 141), ("linux", 2)])
def test_einval_is_a_closed_pipe_on_windows_only(monkeypatch, capsys, command, platform, code):
    run([command])  # so that nothing is first imported on a pretended platform
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Gone())
        patch.setattr(sys, "platform", platform)
        assert run([command]) == code
    assert ("the output was closed" in capsys.readouterr().err) == (code == console.CLOSED_PIPE)


@pytest.fixture
def printed(write_design, monkeypatch):
    """The bytes that a Western Windows gets for a weapon that its code page can't spell."""
    weapon = '[classified.weapons."épée 刀"]\ntable = "lethal"\ndf = 3'
    design = write_design(text=f'format = 1\n[classified]\nsheet = "locations.csv"\n{weapon}')

    def call(style, on_screen=False):
        output = io.TextIOWrapper(io.BytesIO(), "cp1252", "backslashreplace", newline="\r\n")
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", output)
            patch.setattr(console, "on_screen", lambda: on_screen)
            command = f"sweep classified --weapon all --exact --format {style} -d"
            assert run([*command.split(), str(design)]) == 0
        return output.buffer.getvalue()

    return call


def test_redirected_csv_and_json_are_utf_8_with_plain_line_ends(printed):
    csv, records = printed("csv"), printed("json")
    assert "épée 刀" in csv.decode("utf-8") and b"\r" not in csv + records
    assert json.loads(records.decode("utf-8"))[0]["weapon"] == "épée 刀"


def test_a_table_or_a_screen_keeps_the_console_s_encoding(printed):
    assert b"\xe9p\xe9e \\u5200" in printed("table")
    assert b"\xe9p\xe9e \\u5200" in printed("csv", on_screen=True)


@pytest.mark.parametrize(
    ("more", "on_screen", "told"),
    [
        ("", True, True),
        ("--set min_stun_multiplier=2", True, True),
        ("", False, False),
        ("--format csv", True, False),
        ("--edition classic,6e", True, False),
    ],
)
def test_a_classic_table_on_a_terminal_tells_of_editions(
    monkeypatch, capsys, more, on_screen, told
):
    monkeypatch.setattr(console, "on_screen", lambda: on_screen)
    assert run(f"sweep hero --attack 4d6K --exact {more}".split()) == 0
    out, err = capsys.readouterr()
    assert err.count("--edition 5e or 6e\n") == told and "--edition" not in out
