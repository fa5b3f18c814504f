"""Finding the columns that give the rolls."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from sim.core.errors import Fault
from sim.core.text import quote
from sim.tables.cells.numbers import agrees, share, whole
from sim.tables.cells.rolls import OPEN, try_rolls, without_decimal_commas
from sim.tables.columns.column import Column, pair_up, place_of
from sim.tables.columns.headers import AMOUNT, WEAK, Role
from sim.tables.die import COMMON_DICE, Die

Option = tuple[Column, ...]
_ENDS = {Role.FROM: "from", Role.TO: "to"}
_STYLES = {"first_roll": "from", "last_roll": "to", "chance": "chance"}


class RollColumns(NamedTuple):
    columns: Option
    style: str  # "range", in one column or shared out; "from-to"; only "from" or "to"; "chance"
    sure: bool  # they can't be the weights or ranges in a list of gear
    others: Option = ()  # rolls for other dice, or for another attack
    counted: Option = ()  # of those, the rolls of several dice that the chances stand for
    fault: Fault | None = None


def declared_rolls(given: Mapping[str, Option], rest: list[Column], die: Die) -> RollColumns | None:
    if not (found := [(key, given[key]) for key in ("roll", *_STYLES) if key in given]):
        return None
    columns = tuple(column for _, each in found for column in each)
    style = "-".join(_STYLES.get(key) or _style(each, die) for key, each in found)
    others = [x for x in rest if x.role in (Role.ROLL, *_ENDS) and not x.weak]
    guessed = (option for kind in _guesses(rest, die) for option in kind)
    others += [x for option in guessed for x in option if x.role is not Role.CHANCE]
    return RollColumns(columns, style, True, tuple(others))


def roll_options(columns: list[Column], die: Die) -> list[RollColumns]:
    """Those of the surest kind that the table has. With several, it isn't clear which is meant."""

    def headed(role: Role) -> list[Column]:
        found = [column for column in columns if column.role is role]
        # Of a d20 column and a d100 column, the design's die picks one.
        return sorted(found, key=lambda x: (not x.numeric, x.is_for_another(die), x.doubt))

    options: list[Option] = list(zip(headed(Role.FROM), headed(Role.TO), strict=False))
    # One header may stand over both the first and the last rolls.
    options += [
        (low, high)
        for low, high in pairwise(columns)
        if low.role in (Role.ROLL, Role.FROM) and not low.has_ranges
        if (not high.header or high.role in (Role.TO, Role.ROLL)) and pair_up(low, high)
    ]
    chances = headed(Role.CHANCE)
    options += [(x,) for x in headed(Role.ROLL) + [x for x in chances if _holds_rolls(x, die)]]
    numeric = [option for option in options if option[0].numeric]
    clear = [option for option in numeric if not option[0].weak or _run_on(option)]
    if chances and chances[0].numeric and not chances[0].weak:
        by_chance = _with_counted(chances[0], clear, die)
        # Beside chances, Min and Max are more likely tables, unless they reach the top of the die.
        clear = [x for x in clear if not x[0].weak or _reaches(x[-1], die)]
        if not (clear := [option for option in clear if option[0] not in by_chance.others]):
            return [by_chance]
    ranges = tuple(column for column in columns if column.has_ranges)
    paired = {column for option in numeric for column in option}
    ends = [x for x in headed(Role.TO) + headed(Role.FROM) if x.numeric and x not in paired]
    kinds: list[Sequence[Option]] = [
        [ranges] if _share_the_die(ranges, die) else [],
        sorted(clear, key=lambda option: option[0].is_for_another(die))[:1],
        *_guesses(columns, die),
        [(x,) for x in ends if not x.weak or _is_one_end(x, die)][:1],
        [*numeric, *options, *((x,) for x in chances)][:1],
    ]
    return [_as_rolls(option, die) for option in next(filter(None, kinds), [])]


def _as_rolls(option: Option, die: Die) -> RollColumns:
    style, doubt = _style(option, die), option[0].doubt
    sure = doubt < AMOUNT if style == "chance" else doubt < WEAK or _run_on(option)
    return RollColumns(option, style, sure)


def _style(option: Option, die: Die) -> str:
    if option[1:]:
        shared = option[0].role not in _ENDS and (option[0].has_ranges or not pair_up(*option[:2]))
        return "range" if option[2:] or (shared and _share_the_die(option, die)) else "from-to"
    (column,) = option
    percentages = not column.has_ranges and column.mostly(lambda cell: "%" in cell)
    if column.role in _ENDS and not column.has_ranges and not _each_face(column, die):
        return _ENDS[column.role]
    if column.role is Role.CHANCE or percentages or adds_up(column):
        return "range" if _holds_rolls(column, die) else "chance"
    for end, style in enumerate(("to", "from")):  # as in "10 or less", "60 or less"
        if sum(span[end] == OPEN for span in column.ends) > max(1, len(column.ends) - 2):
            return style
    return "range"


def _run_on(option: Option) -> bool:
    """Whether each row's rolls start where another's stop, in one column or in a pair."""
    return pair_up(*option) if len(option) == 2 else option[0].follows_on


def _share_the_die(columns: Option, die: Die) -> bool:
    """Whether each has a part of the rolls, as for left and right."""
    ends = sorted(span for column in columns for span in column.ends)
    apart = all(OPEN != a[1] < b[0] for a, b in pairwise(ends))
    return len(columns) > 1 and len(ends) > 2 and apart and ends[-1][1] <= die.rolls[-1]


def _is_one_end(column: Column, die: Die) -> bool:
    """Under Min or Max, which may as well be a table."""
    rolls = [low or die.rolls[-1] for low, _ in column.ends]
    end = die.rolls[0] if column.role is Role.FROM else die.rolls[-1]
    return end in rolls and rolls == sorted(set(rolls))


def _with_counted(chances: Column, options: list[Option], die: Die) -> RollColumns:
    """Chances may count the ways of several dice, whose rolls are then kept as text."""
    others, counted, faults = list[Column](), list[Column](), []
    total = sum(whole(cell) or 0 for cell in chances.cells)
    for option in options if die.single else ():
        first, dice = option[0], option[0].dice
        if not (dice and dice.unlike) and first.ends:
            dice = Die.running(min(first.ends)[0], max(option[-1].ends + first.ends)[1])
        if dice and dice.all_ways == die.sides:
            wrong = _disagreement(option, chances, dice)
            if wrong and first.weak and not first.has_ranges:
                continue  # such as the tables Min and Max
            others += option
            counted += () if wrong else option
            text = f"{chances.place} doesn't agree with {place_of(*option)}: {wrong}"
            faults.append(Fault(f"{text}; mend one of them").about(place_of(chances, *option)))
        # Beside 3D, percentages may stand in for the dice. Their true ways call for the dice.
        elif first.short_dice and first.short_dice.all_ways != total:
            others += option
    found, fault = _as_rolls((chances,), die), None if counted else next(iter(faults), None)
    sure = found.sure or bool(others)
    return RollColumns(found.columns, found.style, sure, tuple(others), tuple(counted), fault)


def _disagreement(rolls: Option, chances: Column, dice: Die) -> str:
    """The first row whose chance isn't that of its rolls, in words."""
    cells = zip(*(without_decimal_commas(column.cells) for column in rolls), strict=True)
    texts, size = ["-".join(filter(None, ends)) for ends in cells], dice.all_ways
    for text, cell in zip(texts, chances.cells, strict=True):
        if (found := try_rolls(text)) and found.spans and (chance := share(cell)):
            ways = dice.ways(dice.faces(a, size if b == OPEN else b) for a, b in found.spans)
            if not any(agrees(chance, x, ways, size) for x in ("faces", "percent", "fraction")):
                return f"{quote(text)} comes up in {ways} of {size} ways, not {quote(cell)}"
    return ""


def _reaches(column: Column, die: Die) -> bool:
    return any(high in (0, die.rolls[-1] - 1, die.rolls[-1]) for _, high in column.ends)


def _each_face(column: Column, die: Die) -> bool:
    return len(column.cells) == len(die.rolls) == column.distinct and column.follows_on


def _holds_rolls(column: Column, die: Die) -> bool:
    """Under a header such as %, rolls show by being ranges, or by naming each face."""
    if column.has_ranges:
        return column.follows_on or column.mostly(lambda cell: not share(cell))
    return _each_face(column, die)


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
    ranges = [x for x in numeric if x.has_ranges and x.follows_on]
    yield [(x,) for x in ranges if not x.is_for_another(die)]
    yield [(x,) for x in ranges]
    pairs = (pair for pair in pairwise(numeric) if not any(x.has_ranges for x in pair))
    yield [pair for pair in pairs if pair_up(*pair) and not pair[0].counts_rows]
    yield [(x,) for x in numeric if adds_up(x)]
    faces = [x for x in numeric if x.distinct == len(x.cells) and x.follows_on]
    sums = [(x, x.dice or die) for x in faces if not (x.dice or die).single]
    yield [(x,) for x, dice in sums if _each_face(x, dice) and x.runs_over(dice)]
    faces = [x for x in faces if min(x.ends)[0] <= 1 and max(x.ends)[1] <= len(x.cells)]
    if named := [x for x in faces if x.role is not Role.ROW_NUMBER and x.header]:
        yield [(x,) for x in named if len(x.cells) in (die.setting, *COMMON_DICE)]
    else:
        yield [(x,) for x in faces[:1] if len(x.cells) == die.setting]
    yield [(x,) for x in numeric if x.has_ranges and x.dice]
