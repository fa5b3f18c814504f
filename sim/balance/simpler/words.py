"""What is said of a simpler design, in the terminal, the report and the bench alike."""

from collections.abc import Iterator, Mapping

from sim.balance.goal_words import bound_words, value_words
from sim.balance.shifts import points
from sim.balance.simpler.judging import Candidate, largest_shift
from sim.balance.simpler.kinds import has_one_table, rule_words
from sim.balance.simpler.redesign import set_aside
from sim.classified.section import ClassifiedDesign
from sim.core.text import count, listing, percent, runs
from sim.design.model import Design, classified_part

NUMBERS = "The new numbers, each with the share of its hits that change degree"
_MOST_NAMED = 3
Columns = dict[str, list[str]]  # of a table, by heading


def most_changed(design: Design, it: Candidate) -> tuple[str, str]:
    """The weapons and the locations with the largest shares of their own hits changed."""
    locations = classified_part(design).locations
    ways = locations.ways()
    rows = {name: locations.rows_at(name) for name in locations.names}
    places = {n: it.by_row[x] @ ways[x] / ways[x].sum() for n, x in rows.items() if ways[x].any()}

    def largest(shares: Mapping[str, float]) -> str:
        names = sorted(filter(shares.get, shares), key=lambda name: -round(shares[name], 12))
        return listing(f"{name} ({percent(shares[name])})" for name in names[:_MOST_NAMED])

    return largest(dict(zip(design.weapons, it.by_weapon, strict=True))), largest(places)


def account(design: Design, it: Candidate) -> Iterator[str]:
    """A line each: the rule, and then what it costs."""
    old, new = classified_part(design), classified_part(it.design)
    yield f"{rule_words(new)} {it.kind.spared_words()}"
    if it.changed:
        yield "Most changed: hits by {}; and hits to {}.".format(*most_changed(design, it))
    idle = [x for x in old.locations.tables if all(x != weapon.table for weapon in old.weapons)]
    if idle and not has_one_table(new):
        yield f"No weapon uses {listing(idle, 'or')}, so those ratings aren't fitted, and stay."
    spent = runs(filter(None, old.cool))
    cases = {f"with {spent} Cool spent": it.with_cool, "in armor": it.in_armor}
    if shares := [f"{percent(x)} change {case}" for case, x in cases.items() if x is not None]:
        yield f"The fit leaves Cool and armor out. Of the same hits, {listing(shares)}."
    was, now = old.rules, new.rules
    if now.cool_per_df != was.cool_per_df:
        price = f"{now.cool_per_df} Cool, not {was.cool_per_df}"
        yield f"A point of DF now costs {price}, which brings the goals or the scenes closer."
    if now.min_df != was.min_df:
        yield f"Cool can now take a DF down to {now.min_df}, since the weakest weapon's is lower."
    if it.goals and not it.lost:
        yield "Loses none of the goals that were judged."
    for verb, verdicts in (("Loses", it.lost), ("Gains", it.gained)):
        for each in verdicts:
            figure = f"{value_words(each)}, wanted {bound_words(each.goal)}"
            doubt = "" if each.certain else ", too close to call"
            yield f'{verb} "{each.goal.name}": {figure}{doubt}; {each.cell}.'
    for name, shift in it.scenes:
        size = points(round(shift.new, 3) - round(shift.old, 3))
        size += "" if shift.beyond_noise else ", which the dice could explain"
        before, after = percent(shift.old), percent(shift.new)
        odds = f"stays at {after}" if before == after else f"goes from {before} to {after} ({size})"
        yield f"{name}: the chance that {shift.cell['a']} beats {shift.cell['b']} {odds}."
    if it.own_scale:
        yield _own_scale_words(it.own_scale)


def _own_scale_words(it: Candidate) -> str:
    part, costs = classified_part(it.design), [f"changes {percent(it.changed)} of hits"]
    if it.goals:
        costs.append(f"loses {count(len(it.lost), 'goal')}")
    if it.scenes:
        costs.append(f"moves the most affected scene by {points(largest_shift(it.scenes))}")
    ratings = ", ".join(map("{} {}".format, part.locations.row_locations, _ratings(part)))
    return f"Or keep your DFs and thresholds, and rate {ratings}. That {listing(costs)}."


def remarks(design: Design) -> Iterator[str]:
    """What holds for every kind."""
    for each in set_aside(design):
        judged = "neither passed nor failed" if each.key == "goals" else "left out"
        yield f"{each}, so it has no meaning under new numbers, and is {judged}."


def method(design: Design, trials: int) -> str:
    part = classified_part(design)
    hits = f"{count(len(part.weapons), 'weapon')} and Toughness {runs(part.toughness)}"
    scenes = f" Scenes are sampled, {count(trials, 'trial')} each." if part.scenes else ""
    return (
        f"Shares of hits are exact, over {hits}, with no Cool or armor unless it says so.{scenes}"
    )


def number_tables(design: Design, found: Mapping[str, Candidate]) -> list[Columns]:
    """The DFs and the ratings, old and new, each with the share of its hits that change."""
    old = classified_part(design)
    sheet, tables = old.sheet, " / ".join(old.locations.tables)
    weapons = {"Weapon": list(design.weapons), "DF now": [*map(str, design.weapons.values())]}
    rows = {
        "Location": list(old.locations.row_locations),
        "Rolls": [sheet.rolls([row]) for row in old.locations.rows],
        f"Now: {tables}": _ratings(old),
    }
    for name, it in found.items():
        for table, numbers, shares in (
            (weapons, it.design.weapons.values(), it.by_weapon),
            (rows, _ratings(classified_part(it.design)), it.by_row),
        ):
            table[name] = [f"{x} ({percent(y)})" for x, y in zip(numbers, shares, strict=True)]
    return [weapons, rows]


def _ratings(part: ClassifiedDesign) -> list[str]:
    shown = 1 if has_one_table(part) else None
    return [" / ".join(map(str, row.ratings[:shown])) for row in part.locations.rows]
