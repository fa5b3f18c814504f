"""Finding the columns that give the rolls."""

from collections.abc import Iterator
from itertools import pairwise
from math import prod

from sim.core.errors import Fault
from sim.core.text import quote
from sim.tables.cells.numbers import share, whole
from sim.tables.cells.rolls import every_roll, try_rolls, ways_of, without_decimal_commas
from sim.tables.columns.column import Column, pair_up
from sim.tables.columns.headers import Role, unlike_dice
from sim.tables.columns.layout import Layout, run_on
from sim.tables.die import COMMON_DICE, Die
from sim.tables.rows.chances import agrees

Option = tuple[Column, ...]  # one column, or a pair of first and last rolls


def find_rolls(layout: Layout, columns: list[Column], declared: Option) -> list[Option]:
    """Gives the options, if it can't tell which is meant."""
    rivals: list[Option] = []
    if declared:
        layout.rolls = declared
        rest = [column for column in columns if column not in declared]
        others = [x for x in rest if x.role in (Role.ROLL, Role.FROM, Role.TO) and not x.weak]
        guessed = (option for kind in _guesses(rest, layout.die) for option in kind)
        others += [x for option in guessed for x in option if x.role is not Role.CHANCE]
        layout.other_rolls.update(others)
    else:
        rivals = _choose(layout, columns)
    if len(layout.rolls) == 1:
        column = layout.rolls[0]
        percentages = not column.has_ranges and column.mostly(lambda cell: "%" in cell)
        chance = column.role is Role.CHANCE or percentages or adds_up(column)
        layout.by_chance = chance and not _holds_rolls(column, layout.die)
    elif not layout.rolls:
        half = [x for x in columns if x.role in (Role.FROM, Role.TO) and not x.weak]
        if half:
            place = layout.place(half[0])
            layout.faults.add(
                f"{place} gives only one end of each range; add the other, so that there are two "
                'columns, "From" and "To"',
                place,
            )
        else:
            layout.faults.add(
                'no column gives the rolls; head one column "Roll" (01-07), "Chance" (7%) or '
                '"Faces" (7), or two "From" and "To"'
            )
    return rivals


def _choose(layout: Layout, columns: list[Column]) -> list[Option]:
    die = layout.die

    def named(role: Role) -> list[Column]:
        found = [column for column in columns if column.role is role]
        # Of a d20 column and a d100 column, the design's die picks one.
        return sorted(found, key=lambda x: (not x.numeric, x.is_for_another(die), x.doubt))

    pairs: list[Option] = list(zip(named(Role.FROM), named(Role.TO), strict=False))
    # One header may stand over both the first and the last rolls.
    pairs += [
        (low, high)
        for low, high in pairwise(columns)
        if low.role in (Role.ROLL, Role.FROM) and not low.has_ranges
        if (not high.header or high.role in (Role.TO, Role.ROLL)) and pair_up(low, high)
    ]
    chances = named(Role.CHANCE)
    ranges = named(Role.ROLL) + [x for x in chances if _holds_rolls(x, die)]
    options = pairs + [(column,) for column in ranges]
    numeric = [option for option in options if option[0].numeric]
    sure = [option for option in numeric if not option[0].weak or run_on(option)]
    by_chance = bool(chances) and chances[0].numeric and not chances[0].weak
    fault = _set_aside_counted(layout, sure, chances[0]) if by_chance and die.single else None
    if by_chance:
        # Beside chances, Min and Max are more likely tables, unless they reach the top of the die.
        sure = [x for x in sure if not x[0].weak or _reaches(x[-1], die)]
        sure = [option for option in sure if option[0] not in layout.other_rolls]
    if sure:
        layout.rolls = min(sure, key=lambda option: option[0].is_for_another(die))
    elif by_chance:
        layout.rolls = (chances[0],)
        if fault:
            layout.faults.add(fault)
    else:
        guesses = next(filter(None, _guesses(columns, die)), [])
        layout.rolls = next(iter(guesses + numeric + options + [(x,) for x in chances]), ())
        if len(guesses) > 1:
            layout.other_rolls.update(column for guess in guesses[1:] for column in guess)
            return guesses
        if guesses and guesses[0][0].role is not Role.CHANCE:
            layout.note(f"took the rolls from {layout.place(*guesses[0])}")
    return []


def _counted_dice(rolls: Option, die: Die) -> Die | list[int] | None:
    """The several dice that these rolls are for, if the design takes their ways as one die's."""
    if sides := unlike_dice(rolls[0].header):
        return sides if prod(sides) == die.sides else None
    lows, highs = rolls[0].ends, rolls[-1].ends
    dice = Die.running(min(lows)[0], max(highs + lows)[1]) if lows else None
    return dice if dice and dice.all_ways == die.sides else None


def _disagreement(rolls: Option, chances: Column, dice: Die | list[int]) -> str:
    """The first row whose chance isn't that of its rolls, in words."""
    every = every_roll(dice)
    cells = zip(*(without_decimal_commas(column.cells) for column in rolls), strict=True)
    texts = ["-".join(filter(None, ends)) for ends in cells]
    for text, cell in zip(texts, chances.cells, strict=True):
        if (found := try_rolls(text)) and found.spans and (chance := share(cell)):
            ways, size = ways_of(found, every), every.total()
            if not any(agrees(chance, x, ways, size) for x in ("faces", "percent", "fraction")):
                return f"{quote(text)} comes up in {ways} of {size} ways, not {quote(cell)}"
    return ""


def _set_aside_counted(layout: Layout, options: list[Option], chances: Column) -> Fault | None:
    """Keep as text the rolls that the chances stand in for. Gives a fault if none agrees."""
    faults, total = [], sum(whole(cell) or 0 for cell in chances.cells)
    for option in options:
        if dice := _counted_dice(option, layout.die):
            wrong = _disagreement(option, chances, dice)
            if wrong and option[0].weak and not option[0].has_ranges:
                continue  # such as the tables Min and Max
            layout.other_rolls.update(option)
            layout.dice.update(() if wrong else option)
            one, other = layout.place(chances), layout.place(*option)
            fault = Fault(f"{one} doesn't agree with {other}: {wrong}; mend one of them")
            fault = fault.about(one, other).advising(", or ", layout.name_columns(roll=[chances]))
            faults.append(fault if wrong else None)
        # Beside 3D, percentages may stand in for the dice. Their true ways call for the dice.
        elif (short := option[0].short_dice) and short.all_ways != total:
            layout.other_rolls.update(option)
    return faults[0] if faults and all(faults) else None


def _reaches(column: Column, die: Die) -> bool:
    return any(high in (0, die.rolls[-1] - 1, die.rolls[-1]) for _, high in column.ends)


def _holds_rolls(column: Column, die: Die) -> bool:
    """Under a header such as %, rolls show by being ranges, or by naming each face."""
    if column.has_ranges:
        return column.follows_on or column.mostly(lambda cell: not share(cell))
    return len(column.cells) == len(die.rolls) == column.distinct and column.follows_on


def adds_up(column: Column) -> bool:
    """Whether it holds percentages or fractions that make one whole."""
    if not column.mostly(lambda cell: whole(cell) is None):
        return False
    shares = [found for cell in column.cells if (found := share(cell))]
    total = sum(found.value / (100 if found.unit == "%" else 1) for found in shares)
    return abs(total - 1) < 0.05


def _guesses(columns: list[Column], die: Die) -> Iterator[list[Option]]:
    """Each kind of column that can only be rolls, surest first. Bare counts could be ratings."""
    numeric = [column for column in columns if column.numeric]
    yield [(x,) for x in numeric if x.has_ranges and x.follows_on]
    yield [pair for pair in pairwise(numeric) if pair_up(*pair) and not pair[0].counts_rows]
    yield [(x,) for x in numeric if adds_up(x)]
    faces = [x for x in numeric if x.distinct == len(x.cells) and x.follows_on]
    if not die.single:
        yield [(x,) for x in faces if sorted(x.ends) == [(roll, roll) for roll in die.rolls]]
    faces = [x for x in faces if min(x.ends)[0] <= 1 and max(x.ends)[1] <= len(x.cells)]
    if named := [x for x in faces if x.role is not Role.ROW_NUMBER and x.header]:
        yield [(x,) for x in named if len(x.cells) in (die.setting, *COMMON_DICE)]
    else:
        yield [(x,) for x in faces[:1] if len(x.cells) == die.setting]
