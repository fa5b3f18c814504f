"""What stands above the results: faults, clashes, and what is being previewed."""

from collections.abc import Iterable
from functools import partial

from nicegui import ui

from sim.bench.page.fields import seeking
from sim.bench.page.pointing_dialog import point
from sim.bench.page.state import Page, old_numbers_words
from sim.bench.page.widgets import box, button, sentence_case, set_class, text
from sim.bench.work.defining import with_defaults
from sim.bench.work.differences import Difference, clashes
from sim.bench.work.editing import mended, value_words
from sim.bench.work.layouts import SHEET_KEYS, SheetKey
from sim.bench.work.pointed import POINT
from sim.bench.work.wording import fault_words, mend_words, page_words, place_words, way_to
from sim.core.errors import Fault, InputError
from sim.core.text import count
from sim.design.document import with_names

_MOST_FAULTS = 20


def notice_words(page: Page, notices: Iterable[str | Fault | InputError]) -> str:
    """For a line with no room for buttons."""
    return page_words(*notices, draft=page.draft)


def _go_to(page: Page, fault: Fault) -> None:
    ui.run_javascript("document.activeElement.blur()")
    tabs = (x for x in page.draft.tabs.values() if fault.sheet == (x.path, x.key[1]))
    if fault.keys and not fault.cells and way_to(tuple(map(str, fault.keys)))[-1] == POINT:
        own = (x for x in SHEET_KEYS if x.columns_keys == fault.keys[:2])
        point(page, next(own, SheetKey("classified")))
    elif fault.keys and not fault.cells:
        with seeking(keys := with_names(page.draft.values, fault.keys)):
            page.set(pane=way_to(keys)[0], preview=None)
    elif tab := next(tabs, None):
        line, column = next(iter(fault.cells), (None, None))
        page.set(pane="Sheets", tab=tab.key, preview=None)
        ui.run_javascript(f"showCell('{line or tab.header_line}', 'c{column or 0}')")


def show_fault(page: Page, fault: Fault, main: bool = False) -> None:
    """Or a notice, with a button for each of its mends."""
    with box("said"):
        if place := place_words(fault, page.draft):
            link = text(place, "place")
            if fault.keys or fault.sheet[0] != page.draft.file.path:
                link.props("role=link tabindex=0").on("click", partial(_go_to, page, fault))
                link.on("keydown.enter", partial(_go_to, page, fault))
        text(f": {fault_words(fault)}" if place else sentence_case(fault_words(fault)))
    if fault.to_paste:  # definitions of effects
        with box("line wraps"):
            button("Define under Effects", partial(page.set, pane="Effects"), main)
            button("Use the degree's defaults", partial(page.make, with_defaults))
    if fault.mends:
        with box("line wraps"):
            for mend in fault.mends:
                button(mend_words(mend, page.draft), partial(page.make, mended, mend), main)


def _faults(page: Page) -> None:
    faults = sorted(page.draft.loaded.faults, key=lambda fault: not fault.to_paste)
    with box("message fault").props("role=alert"):
        lead = "These results are out of date." if page.design else "There are no results yet."
        text(f"{lead} First mend this:", "strong")
        for fault in faults[:_MOST_FAULTS]:
            show_fault(page, fault, main=True)
        if faults[_MOST_FAULTS:]:
            text(f"And {len(faults) - _MOST_FAULTS} more.")
        if page.draft.readable.refused.keys() & page.draft.places:
            with box("line wraps"):
                text("If the sheet is right as it is:")
                button(POINT, partial(point, page), main=True)


def _clash(page: Page, clash: Difference) -> None:
    drop, keep = partial(page.workspace.drop, clash), partial(page.workspace.keep, clash)
    with box("message clash").props("role=alert"):
        text(f"A file has changed where you made this edit: {clash.words}", "strong")
        with box("line"):
            if not (unplaced := clash.unplaced):
                mine, theirs = value_words(clash.mine), value_words(clash.theirs)
                where = f" at {clash.name}" if clash.name not in clash.words else ""
                words = f"The file now has {theirs}{where}. The results use yours: {mine}."
                text(words if clash.name else "The results use yours.", "grow")
                button("Keep mine", keep)
                button("Take the file's", drop)
                return
            cause = "Its row, column or sheet is gone, or no longer fits the names that you moved"
            if unplaced.kept:
                cause = f"The file has {unplaced.new_name} in its place"
            elif not unplaced.edits.key:
                cause = "That name is taken, or the old one is gone"
            text(f"{cause}, so the results leave it out.", "grow")
            if unplaced.kept:
                button(f"Keep it for {unplaced.new_name}", keep)
            button("Drop my edit", drop)


def _all_clashes(page: Page, clashing: list[Difference]) -> None:
    with box("message clash line"):
        text(f"{count(len(clashing), 'edit')} clash with the files.", "strong grow")
        if kept := [clash for clash in clashing if clash.can_keep]:
            words = "Keep all mine" if kept == clashing else "Keep those that can be kept"
            button(words, partial(page.workspace.keep, *kept))
        button("Drop all mine", partial(page.workspace.drop, *clashing))


def show_messages(page: Page) -> None:
    holder, shown = box("messages"), None

    def show() -> None:
        nonlocal shown
        clashing, old_numbers = clashes(page.draft), page.old_numbers
        faults = [(fault, fault.mends) for fault in page.draft.loaded.faults]
        said = faults, page.workspace.warning, old_numbers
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
                change = page.previewed
                with box("message preview line").props("role=status"):
                    text(f"Preview, not applied. {change.words}", "grow")
                    button("Apply", partial(page.workspace.make, change), main=True)
                    button("End preview", partial(page.set, preview=None))

    page.follow(show)
