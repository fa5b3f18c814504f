"""What stands above the results: faults, clashes, and what is being previewed."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from sim.bench.page.state import Page, old_numbers_words
from sim.bench.page.widgets import box, button, sentence_case, set_class, text
from sim.bench.work.clashes import Clash, clashes
from sim.bench.work.defining import with_defaults
from sim.bench.work.editing import mended, value_words
from sim.bench.work.typing_values import as_text
from sim.classified.effect_faults import unplayed_words
from sim.core.errors import Fault, Mend, Where, as_fault
from sim.core.text import count, listing, printable

_MOST_FAULTS = 20


def _fault_words(page: Page, fault: Fault) -> str:
    """Without the design's folder, or advice for the command line."""

    def short(place: Where) -> Where:
        if not place.file or not place.words:
            return place
        return Where(", ".join(filter(None, (page.draft.file_name(place.file), place.tab))))

    part = page.design.classified if page.design else None
    if part and not part.effects and fault.text == unplayed_words(part):
        return "the sheet's effects aren't played until you define them, under Effects"
    aside = "" if fault.to_paste else fault.aside
    return printable(replace(fault, places=tuple(map(short, fault.places))).worded(aside))


def notice_words(page: Page, notices: Iterable[str]) -> str:
    """For a line with no room for buttons."""
    faults = map(as_fault, dict.fromkeys(notices))
    said = (_fault_words(page, it) + "".join(map(_where_to_mend, it.mends)) for it in faults)
    return " ".join(f"{sentence_case(words).rstrip('.')}." for words in said)


def _where_to_mend(mend: Mend) -> str:
    is_override = mend.keys[:2] == ("hero", "overrides")
    return '; change that under "For every edition" in Rules' if is_override else ""


def _mend_words(mend: Mend) -> str:
    if mend.value is None:
        return f"Remove {mend.keys[-1]}"
    if isinstance(mend.value, dict):
        return "Use " + listing(f"{as_text(x)} for the {key}" for key, x in mend.value.items())
    return f"Use {mend.keys[-1]} = {as_text(mend.value)}"


def show_fault(page: Page, fault: Fault, main: bool = False) -> None:
    """Or a notice, with a button for each of its mends."""
    text(_fault_words(page, fault))
    if fault.to_paste:  # definitions of effects
        with box("line wraps"):
            button("Define under Effects", partial(page.set, pane="Effects"), main)
            button("Use the degree's defaults", partial(page.make, with_defaults))
    if fault.mends:
        with box("line wraps"):
            for mend in fault.mends:
                button(_mend_words(mend), partial(page.make, mended, mend), main)


def _faults(page: Page) -> None:
    faults = sorted(page.draft.loaded.faults, key=lambda fault: not fault.to_paste)
    with box("message fault").props("role=alert"):
        lead = "These results are out of date." if page.design else "There are no results yet."
        text(f"{lead} First mend this:", "strong")
        for fault in faults[:_MOST_FAULTS]:
            show_fault(page, fault, main=True)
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
                change = page.preview.changes[-1]
                with box("message preview line").props("role=status"):
                    text(f"Preview, not applied. {change.words}", "grow")
                    button("Apply", partial(page.workspace.make, change), main=True)
                    button("End preview", partial(page.set, preview=None))

    page.follow(show)
