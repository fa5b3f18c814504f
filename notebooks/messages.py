"""Notices and bad input as plain messages, in place of Jupyter's red text and tracebacks."""

import logging
import re
import warnings
from typing import Any

import matplotlib.pyplot as plt
from IPython import get_ipython
from showing import heading, say

import sim


class _Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (text := record.getMessage()) not in self.said:  # many cells ask the same thing
            self.said.add(text)
            say(f"Note: {text}", style="opacity: 0.75")


def _show_warning(message: Warning | str, *details: Any, **more: Any) -> None:
    text = str(message)
    if text.startswith(("Glyph ", "Matplotlib currently does not support")):
        text = "the plots' font lacks some of these names' letters, and draws boxes for them"
    logging.getLogger("sim").warning(text)


def _show_fault(
    shell: Any, kind: type, error: Exception, trace: Any, tb_offset: Any = None
) -> None:
    """The cell still counts as failed, so Run All stops at it."""
    plt.close("all")
    # Forget what this cell gave in an earlier run, or the cells below would go on with that.
    for name in re.findall(r"(?m)^ *(\w+) = ", shell.history_manager.input_hist_raw[-1]):
        shell.user_ns.pop(name, None)
    if isinstance(error, NameError):
        say(
            f"Not run: {error.name} has no value. If it is a name of yours, put it in quotes. "
            "Otherwise a cell above has failed, or has not been run."
        )
        return
    heading("Stopped. Correct this, then choose Run → Run All Cells.")
    if isinstance(error, SyntaxError):
        say(
            f"Line {error.lineno} of this cell can't be read: {error.msg}",
            'A name, a path, a range or a percentage goes in straight quotes, as in "90%". '
            "A path has / between its folders.",
        )
    else:
        say(str(error))


def use_plain_messages() -> None:
    logger = logging.getLogger("sim")
    logger.handlers, logger.propagate = [_Notices()], False
    warnings.showwarning = _show_warning
    get_ipython().set_custom_exc((sim.InputError, NameError, SyntaxError), _show_fault)
