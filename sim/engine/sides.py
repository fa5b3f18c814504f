"""Who fights, as people write it: "Agent + 2 Rookie", "1-8 Guard", "2 Guard then Henchman"."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, product
from typing import NamedTuple

from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import Names, quote, tidy
from sim.engine import lists

_BETWEEN = re.compile(
    r"((?:[,，]\s*)?(?<!\S)then(?!\S)|[,，]\s*then(?!\S)|[+＋,，])", re.IGNORECASE
)
_COUNTED = re.compile(r"(\d+(?: ?(?:[-–]|\.\.|to) ?\d+(?: ?: ?\d+)?)?)(?: ?× ?| ?x | )(.+)")
_MOST_PIECES = 5  # of one name that holds commas, pluses or "then"


@dataclass(frozen=True)
class Side:
    text: str  # reads back as the same side
    fights: tuple[tuple[str, ...], ...]  # each fight's characters, in the order listed
    ranged: bool = field(default=False, compare=False)  # it is one of a range of counts

    def __str__(self) -> str:
        return self.text

    @property
    def count(self) -> int:
        return sum(map(len, self.fights))


@dataclass(frozen=True)
class Scene:
    """One of a design's [[scenes]]. Like a flag, it may list several sides."""

    name: str
    a: tuple[Side, ...]
    b: tuple[Side, ...]
    first: str | None = None


class _Group(NamedTuple):
    joint: str  # what stands before it: "", " + " or " then "
    name: str
    counts: range | None  # None where no count was written
    written: str = ""  # the count

    def with_name(self, name: str) -> str:
        return self.joint + f"{self.written} {name}".lstrip()


def side_of(fighters: Sequence[str]) -> Side:
    """For one fight."""
    if len(fighters) > limits.FIGHTERS:
        raise InputError(f"is past the limit of {limits.FIGHTERS} fighters a side; give fewer")
    groups = [(name, len(list(copies))) for name, copies in groupby(fighters)]
    text = " + ".join(f"{count} {name}" if count > 1 else name for name, count in groups)
    return Side(text, (tuple(fighters),))


def fighter_names(a: Side, b: Side) -> list[list[str]]:
    """For side a and then each fight. Those of one character are numbered through the scene."""
    sides, seen = (*a.fights, *b.fights), Counter[str]()
    copies = Counter(name for side in sides for name in side)

    def called(name: str) -> str:
        seen[name] += 1
        mark = "#" if any(f"{name} {n + 1}" in copies for n in range(copies[name])) else ""
        return f"{name} {mark}{seen[name]}" if copies[name] > 1 else name

    return [[*map(called, side)] for side in sides]


def read_sides(asked: object, known: Names, missions: bool) -> tuple[Side, ...]:
    def read(item: object) -> Iterator[Side]:
        if not isinstance(item, str):
            raise InputError(f'expected a side such as "2 Guard", not {quote(item)}')
        for groups in listed_sides(tidy(item), known):
            if not missions and any(group.joint == " then " for group in groups):
                raise InputError('only side b takes "then"; join those who fight together with +')
            yield from _sides(groups)

    return lists.read_list(asked, read, split=lambda item: [item])


def listed_sides(text: str, known: Names) -> Iterator[list[_Group]]:
    """The groups of each side in a comma list."""
    pieces, groups, joint = _BETWEEN.split(text), list[_Group](), ""
    while pieces:
        if pieces[0].strip() or joint or "".join(pieces[1:2]) not in ",，":
            # The longest name wins, so one that holds a plus or a comma is still one name.
            sizes = range(min(len(pieces), 2 * _MOST_PIECES - 1), 0, -2)
            size = next((n for n in sizes if _counted("".join(pieces[:n]), known)[0] in known), 1)
            name, count = _counted("".join(pieces[:size]), known)
            if not name:
                raise InputError(f'{quote(text)} lacks a name beside a + or a "then"')
            counts = lists.number_range(count, 0, limits.STAT) if count else None
            if name in known or joint or count or "".join(pieces[1:2]) not in ",，":
                groups.append(_Group(joint, known.find(name), counts, count))
            else:
                yield from ([_Group("", each, None)] for each in known.each(name))
            del pieces[: size - 1]
        between = "".join(pieces[1:2]).lower()
        del pieces[:2]
        joint = " then " if "then" in between else "" if between in ",，" else " + "
        if groups and not joint:
            yield groups
            groups = []


def _counted(text: str, known: Names) -> tuple[str, str]:
    """A name and its count, if it has one."""
    found = None if text in known else _COUNTED.fullmatch(text.strip())
    return (found[2], found[1]) if found else (text.strip(), "")


def _sides(groups: list[_Group]) -> Iterator[Side]:
    choices = [group.counts or range(1, 2) for group in groups]
    if (size := math.prod(map(len, choices))) > limits.CHANGES:
        raise InputError(f"makes over {limits.CHANGES:,} sides, the limit; narrow its counts")
    for counts in product(*choices):
        text, fights = "", list[list[str]]()
        for group, count in zip(groups, counts, strict=True):
            text += group.joint + (f"{count} {group.name}" if group.counts else group.name)
            if group.joint != " + ":
                fights.append([])
            fights[-1] += [group.name] * count
            if len(fights[-1]) > limits.FIGHTERS:
                raise InputError(
                    f"{quote(text)} is past the limit of {limits.FIGHTERS} fighters a side; "
                    "give fewer"
                )
        if len(fights) > limits.FIGHTS:
            raise InputError(f"is past the limit of {limits.FIGHTS} fights; give fewer")
        if not all(fights):
            raise InputError(f"{quote(text)} has a fight with nobody in it; count from 1")
        yield Side(text, tuple(map(tuple, fights)), ranged=size > 1)
