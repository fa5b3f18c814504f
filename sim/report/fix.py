"""What the tuner found, for the first screen and for the goals' section."""

from collections.abc import Iterator

from sim.balance.tuner import Tuning, closest_words, side_effect_words
from sim.core.text import count, listing, quote
from sim.design.model import Design
from sim.report.commands import Commands
from sim.report.parts import Bullets, PageBlock, Text


def fix_blocks(tuning: Tuning, commands: Commands) -> Iterator[PageBlock]:
    if tuning.edits:
        heading = "The smallest fix" if tuning.status == "optimal" else "A fix"
        yield Bullets([str(edit) for edit in tuning.edits], heading)
        yield Text(f"Its largest side effect: {side_effect_words(tuning)}.")
    if tuning.blemishes:
        yield Bullets([str(blemish) for blemish in tuning.blemishes], "Its blemishes")
    if tidy := tuning.tidy:
        heading = f"A tidy fix, with no blemish, in {count(tidy.steps, 'step')}"
        yield Bullets([str(edit) for edit in tidy.edits], heading)
        words = f"Its largest side effect: {side_effect_words(tidy)}. To write this one"
        yield commands.tune(words, "--keep", "all", "-o", f"{commands.folder}-tidy")
    if tuning.conflict:
        yield Text(conflict_words(tuning), lead="The conflict.")
    if (closest := tuning.closest) and closest.edits:
        yield Bullets([str(edit) for edit in closest.edits], closest_words(closest).rstrip(":"))
        yield commands.tune("To write it", "--closest", "-o", commands.folder)
    elif closest:
        yield Text(closest_words(closest))
    if tuning.loosen:
        yield Bullets([str(each) for each in tuning.loosen], "What you could loosen")
    if tuning.unlock:
        yield Bullets(tuning.unlock, "What you could unlock")
    if tuning.status != "optimal":
        yield from map(Text, tuning.notes)


def conflict_words(tuning: Tuning) -> str:
    verb = "can't hold together" if len(tuning.conflict) > 1 else "can't be met, even alone"
    return f"{listing(map(quote, tuning.conflict), most=50)} {verb}."


def tuning_details(design: Design, tuning: Tuning, commands: Commands) -> Iterator[PageBlock]:
    if tuning.alternatives:
        others = [
            f"{'; '.join(map(str, fix.edits))} ({count(fix.steps, 'step')}). "
            f"Largest side effect: {side_effect_words(fix)}."
            + "".join(f" Blemish: {blemish}." for blemish in fix.blemishes)
            for fix in tuning.alternatives
        ]
        yield Bullets(others, "Other fixes")
    notes = " ".join(tuning.notes) if tuning.status == "optimal" else ""
    words = (
        "A step is one point of a rating, a DF or a free value. A report moves no roll ranges, and "
        f"tunes under a limit on its work, so that it never depends on a clock. {notes}"
    )
    if tuning.edits:
        yield commands.tune(f"{words} To write the tuned design", "-o", commands.folder)
    elif tuning.status == "undecided":
        yield commands.tune(f"{words} To search for longer")
    elif design.classified and design.classified.locations.die.single:
        yield commands.tune(f"{words} To try moving roll ranges too", "--vary", "ratings,df,ranges")
    else:
        yield Text(words)
