"""What stands above the results: faults, clashes, and what is being previewed."""

import os
import re
from collections.abc import Iterable
from functools import partial

from sim.bench.page.state import Page, old_numbers_words
from sim.bench.page.widgets import box, button, sentence_case, set_class, text
from sim.bench.work.clashes import Clash, clashes
from sim.bench.work.editing import value_set, value_words
from sim.bench.work.mends import mends
from sim.core.text import count

_MOST_FAULTS = 20


def short(page: Page, words: str) -> str:
    """Without the design's folder, or advice for the command line."""
    folder = str(page.draft.file.path.parent)
    words = re.sub(r" or give --set \S+?(?=;|$)|, or with --set", "", words)
    words = words.replace("[hero.overrides]", '"For every edition" in Rules')
    return words if folder == "." else words.replace(folder + os.sep, "")


def notice_words(page: Page, notices: Iterable[str]) -> str:
    return " ".join(f"{sentence_case(short(page, x)).rstrip('.')}." for x in dict.fromkeys(notices))


def _faults(page: Page) -> None:
    faults = page.draft.loaded.faults
    with box("message fault").props("role=alert"):
        lead = "These results are out of date." if page.design else "There are no results yet."
        text(f"{lead} First mend this:", "strong")
        for fault in faults[:_MOST_FAULTS]:
            text(short(page, fault))
            with box("line wraps"):
                for words, keys, value in mends(page.draft, fault):
                    name = keys[-1].replace("_", " ").capitalize()
                    button(words, partial(page.make, value_set, keys, value, name), main=True)
        if faults[_MOST_FAULTS:]:
            text(f"And {len(faults) - _MOST_FAULTS} more.")


def _clash(page: Page, clash: Clash) -> None:
    drop = partial(page.workspace.drop, clash.edits)
    with box("message clash").props("role=alert"):
        text(f"A file has changed where you made this edit: {clash.words}", "strong")
        with box("line"):
            if clash.can_keep:
                mine, theirs = value_words(clash.mine), value_words(clash.theirs)
                where = f" at {clash.cell}" if clash.cell not in clash.words else ""
                text(f"The file now has {theirs}{where}. The results use yours: {mine}.", "grow")
                button("Keep mine", partial(page.workspace.keep, clash.edits))
                button("Take the file's", drop)
            else:
                name = "That name is taken, or the old one is gone"
                row = "Its row, column or sheet is gone, or no longer fits the names that you moved"
                cause = name if clash.edits[0].renames else row
                text(f"{cause}, so the results leave it out.", "grow")
                button("Drop my edit", drop)


def _all_clashes(page: Page, clashing: list[Clash]) -> None:
    edits = [edit for clash in clashing for edit in clash.edits]
    with box("message clash line"):
        text(f"{count(len(clashing), 'edit')} clash with the files.", "strong grow")
        if kept := [edit for clash in clashing if clash.can_keep for edit in clash.edits]:
            words = "Keep all mine" if kept == edits else "Keep those that can be kept"
            button(words, partial(page.workspace.keep, kept))
        button("Drop all mine", partial(page.workspace.drop, edits))


def show_messages(page: Page) -> None:
    holder, shown = box("messages"), None

    def show() -> None:
        nonlocal shown
        clashing, old_numbers = clashes(page.draft), page.old_numbers
        said = page.draft.loaded.faults, page.workspace.warning, old_numbers
        # A clash's buttons are for one draft's edits.
        now = said, clashing and page.draft, page.preview
        if now == shown:
            return
        shown = now
        set_class(holder, "alone", not page.design)
        with holder.clear():
            if page.workspace.warning:
                text(page.workspace.warning, "message clash").props("role=alert")
            if clashing[1:]:
                _all_clashes(page, clashing)
            for clash in clashing[:_MOST_FAULTS]:
                _clash(page, clash)
            if page.draft.loaded.faults:
                _faults(page)
            if old_numbers:
                words = f"These results are out of date. {old_numbers_words(old_numbers)}"
                text(words, "message clash").props("role=alert")
            if page.preview:
                change = page.preview.changes[-1]
                with box("message preview line").props("role=status"):
                    text(f"Preview, not applied. {change.words}", "grow")
                    button("Apply", partial(page.workspace.make, change), main=True)
                    button("End preview", partial(page.set, preview=None))

    page.follow(show)
