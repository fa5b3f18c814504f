"""The rule switches: what each means, how far it can be trusted, and how its value is read."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, TypeAlias

import tomlkit

from sim.core import limits
from sim.core.errors import Faults, InputError, at
from sim.core.text import Names, find, fold, quote
from sim.core.toml import read_toml
from sim.core.values import typed, whole_number, yes_or_no
from sim.hero.rolling import MULTIPLIERS

STATED, OUTSIDE, ASSUMED = "stated", "outside source", "assumed"

# As `--set` takes them ("min_df=0", or a list of such), or as a mapping.
Settings: TypeAlias = Mapping[str, object] | Iterable[str] | str


@dataclass(frozen=True)
class Switch:
    system: str
    meaning: str
    status: str  # of the default, or for HERO of the classic edition's value
    read: Callable[[object], Any]


def _three(value: object) -> list[object]:
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or len(items) != 3:
        raise InputError(f"expected three values, for 1DI, 2DI and 3DI, not {quote(value)}")
    return list(items)


def _thresholds(value: object) -> tuple[int, ...]:
    times = tuple(_times(item, 1) for item in _three(value))
    if any(low >= high for low, high in pairwise(times)):
        raise InputError(f"must rise, as [1, 3, 5] does, not {quote(value)}")
    return times


def _ties(value: object) -> tuple[str, ...]:
    items = [value] * 3 if isinstance(value, str) and "," not in value else _three(value)
    return tuple(find(item, ("lower", "upper"), "tie rule") for item in items)


def _times(value: object, least: int) -> int:
    found = isinstance(value, str) and re.fullmatch(r"[x×*] ?(\S+)|(\S+) ?[x×]", fold(typed(value)))
    return whole_number(found[1] or found[2] if found else value, least, limits.STAT)


def read_df(value: object) -> int:
    """Reads 3, "x3" and "×3"."""
    return _times(value, 0)


def _die(value: object) -> int:
    found = isinstance(value, str) and re.fullmatch(r"1?d(\d+|%)", typed(value).lower())
    return whole_number(found[1].replace("%", "100") if found else value, 1, limits.STAT)


def _locations(value: object) -> object:
    """Read later, against the sheet."""
    if not isinstance(value, str | list | tuple):
        raise InputError(f"expected a list of locations, not {quote(value)}")
    return value


def _one_of(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        return find(
            typed(value).replace(" ", "") if isinstance(value, str) else value, choices, "value"
        )

    return read


SWITCHES = {
    "die": Switch("classified", "Faces of the location die", STATED, _die),
    "thresholds": Switch(
        "classified", "Multiples of Toughness that bring 1DI, 2DI and 3DI", STATED, _thresholds
    ),
    "ties": Switch(
        "classified",
        "The degree of damage exactly on each threshold",
        f"{STATED} for the first and last, {ASSUMED} for the middle",
        _ties,
    ),
    "cool_per_df": Switch(
        "classified",
        "Cool for each point of DF; a remainder buys nothing",
        ASSUMED,
        partial(whole_number, least=1, most=limits.COOL),
    ),
    "min_df": Switch("classified", "Cool never takes a DF below this", ASSUMED, read_df),
    "never_down": Switch(
        "classified", "Locations where no injury puts the target down", ASSUMED, _locations
    ),
    "stun_multiplier": Switch(
        "hero", "A killing attack's multiplier die", STATED, _one_of(*MULTIPLIERS)
    ),
    "min_stun_multiplier": Switch(
        "hero", "The least that the multiplier can be", ASSUMED, partial(_times, least=0)
    ),
    "killing_stun_defense": Switch(
        "hero",
        "The defense that reduces a killing attack's STUN",
        STATED,
        _one_of("resistant", "total-if-resistant", "total"),
    ),
    "stun_at_least_body": Switch("hero", "STUN taken is raised to BODY taken", ASSUMED, yes_or_no),
    "stunned_dcv": Switch("hero", "A Stunned fighter's DCV", STATED, _one_of("zero", "half")),
    "stunned_loses_phase": Switch(
        "hero", "Shaking off being Stunned takes the whole Phase", ASSUMED, yes_or_no
    ),
    "recover_while_stunned": Switch(
        "hero", "A Stunned fighter gets the recovery after segment 12", STATED, yes_or_no
    ),
}


def switches_of(system: str) -> list[str]:
    return [key for key, switch in SWITCHES.items() if switch.system == system]


def spell(value: object) -> str:
    """A switch's value as a design file writes it."""
    return str(tomlkit.item(list(value) if isinstance(value, tuple) else value).as_string())


def read_settings(settings: Settings | None) -> dict[str, Any]:
    if isinstance(settings, str):
        settings = [settings]
    if not isinstance(settings, Iterable | None):
        raise InputError(f"set: expected switches and their values, not {quote(settings)}")
    faults, values = Faults(), {}
    for item in settings or ():
        with faults.at("set"):
            key, value = (item, settings[item]) if isinstance(settings, Mapping) else _pair(item)
            name = _switch_name(key)
            with at(name):
                values[name] = SWITCHES[name].read(value)
    faults.raise_any()
    return values


def _switch_name(key: object) -> str:
    name = re.sub(r"^(classified|hero)\.(rules\.)?", "", fold(str(key))).replace("-", "_")
    if name == "edition":
        raise InputError("edition is not a switch; use --edition, or edition under [hero]")
    return Names("switch", SWITCHES).find(name)


def _pair(item: object) -> tuple[str, object]:
    key, equals, text = str(item).partition("=")
    if not equals:
        raise InputError(f"expected KEY=VALUE, such as min_df=0, not {quote(item)}")
    try:
        return key, read_toml(f"value = {text}")["value"]
    except InputError:
        # A shell eats the quotes in never_down=["hand"].
        return key, text.strip().removeprefix("[").removesuffix("]")
