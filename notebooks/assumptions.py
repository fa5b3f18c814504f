"""What a notebook's figures rest on: the loaded design, and its rules in force."""

import pandas as pd
from showing import say, table

import sim
from sim.core.text import listing, percent, runs
from sim.design.games import GAMES
from sim.hero.rules import EDITIONS
from sim.report.assumptions import classified_switches, hero_switches
from sim.views.parts import Table


def introduce(design: sim.Design) -> None:
    say(f"Design: {design.name}.", *filter(None, [design.note]))


def classified_rules(design: sim.Design, question: str) -> None:
    """Those that bear on this question: "sweep", "survive" or "scene"."""
    rules = design.classified.rules
    steps = (
        f"{'over' if tie == 'lower' else 'of at least'} {multiple} × Toughness is a {degree}DI"
        for degree, (multiple, tie) in enumerate(zip(rules.thresholds, rules.ties, strict=True), 1)
    )
    say(
        f"The location is rolled on {design.classified.locations.die.words}, and the damage is "
        f"{rules.damage}. Damage {listing(steps)}. Any other is a 0DI."
    )
    _bearing_on(question, "classified", classified_switches(rules))


def hero_rules(design: sim.Design, question: str) -> None:
    """Those that bear on this question: "sweep", "fight" or "scene"."""
    played = design.hero.played()
    house = "" if played.rules == EDITIONS[played.name] else ", with house rules"
    say(f"The edition is {played.name}{house}.")
    _bearing_on(question, "hero", hero_switches(design.hero))


def _bearing_on(question: str, system: str, every: Table) -> None:
    rows = [row for row in every.rows if question in GAMES[system].switches[row[0]].affects]
    table(pd.DataFrame(rows, columns=every.headings))


def location_table(design: sim.Design) -> None:
    locations = design.classified.locations
    die, rows = locations.die, []
    for row, ways in zip(locations.rows, locations.ways(), strict=True):
        rolls = (roll for first, last in row.spans for roll in die.rolls[first - 1 : last])
        rows.append([runs(rolls), percent(ways / die.all_ways), row.location, *row.ratings])
    ratings = [f"{header} rating" for header in locations.headers]
    table(pd.DataFrame(rows, columns=[str(die), "Chance", "Location", *ratings]))
