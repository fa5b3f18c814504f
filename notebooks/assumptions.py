"""What a notebook's figures rest on: the loaded design, and its rules in force."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
from showing import say, table

import sim
from sim.balance.hero_in_play import status_in
from sim.classified.rules import ClassifiedRules
from sim.core.text import listing, percent, runs
from sim.core.toml import spell
from sim.engine.switches import ASSUMED, switches
from sim.hero.rules import EDITIONS


def introduce(design: sim.Design) -> None:
    say(f"Design: {design.name}.", *filter(None, [design.note]))


def classified_rules(design: sim.Design, question: str) -> None:
    """Those that bear on this question: "sweep", "survive" or "scene"."""
    rules, published = design.classified.rules, ClassifiedRules()
    steps = (
        f"{'over' if tie == 'lower' else 'of at least'} {multiple} × Toughness is a {degree}DI"
        for degree, (multiple, tie) in enumerate(zip(rules.thresholds, rules.ties, strict=True), 1)
    )
    say(
        f"The location is rolled on {design.classified.locations.die.words}, and the damage is "
        f"{rules.damage}. Damage {listing(steps)}. Less is a 0DI."
    )
    statuses = {name: switch.status for name, switch in switches(ClassifiedRules).items()}
    if rules.top != published.top:  # the posts speak only of their own number of degrees
        published = replace(published, **rules.degree_defaults())
        statuses |= dict.fromkeys(rules.degree_defaults(), ASSUMED)
    _switches(rules, published, statuses, question)


def hero_rules(design: sim.Design, question: str) -> None:
    """Those that bear on this question: "sweep", "fight" or "scene"."""
    played = design.hero.played()
    house = "" if played.rules == EDITIONS[played.name] else ", with house rules"
    say(f"The edition is {played.name}{house}.")
    statuses = {name: status_in(played.name, name) for name in switches(type(played.rules))}
    _switches(played.rules, EDITIONS[played.name], statuses, question)


def _switches(rules: Any, published: Any, statuses: Mapping[str, str], question: str) -> None:
    rows = []
    for name, switch in switches(type(rules)).items():
        if question in switch.affects:
            value = getattr(rules, name)
            status = statuses[name] if value == getattr(published, name) else "this design's own"
            rows.append([name, spell(value), switch.meaning, status])
    table(pd.DataFrame(rows, columns=["Rule", "In force", "Meaning", "Source"]))


def location_table(design: sim.Design) -> None:
    locations = design.classified.locations
    die, rows = locations.die, []
    for row, ways in zip(locations.rows, locations.ways(), strict=True):
        rolls = (roll for first, last in row.spans for roll in die.rolls[first - 1 : last])
        rows.append([runs(rolls), percent(ways / die.all_ways), row.location, *row.ratings])
    ratings = [f"{header} rating" for header in locations.headers]
    table(pd.DataFrame(rows, columns=[str(die), "Chance", "Location", *ratings]))
