"""The design's variants, side by side."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pandas as pd

from sim import classified, hero
from sim.balance.comparison.edits import edits
from sim.balance.goal_words import bound_words, interval_words, state_words, value_words
from sim.balance.goals import judge
from sim.balance.hero_in_play import without_idle
from sim.classified.effect_faults import unplayed_words
from sim.core.errors import InputError
from sim.core.listener import quietly
from sim.core.text import listing
from sim.design.model import (
    BASE,
    Design,
    Goal,
    changed,
    classified_part,
    game_part,
    parts_of,
)
from sim.design.paths import Pairs
from sim.output.labels import cell_words, injury_words, or_worse, pairing_words
from sim.output.rounding import rounded
from sim.report.parts import Bullets, PageBlock, Text, bounded
from sim.views.fights import duellists, play, play_duels, ranking
from sim.views.parts import Table, duels_method, scenes_method
from sim.views.suited import Suited

_MOST_VARIANTS = 6
VariantColumn = Mapping[str, str]  # one version's figures, by the name of their row
Versions = Mapping[str, Design]  # by variant, with the base first


def variant_blocks(
    written: Design, settings: Pairs, sampling: dict[str, Any]
) -> Iterator[PageBlock]:
    """`written` is the design before any variant or setting."""
    if written.variant != BASE:
        yield Text("The design came with a variant applied; load it without, to see them all.")
        return
    versions, faults = {}, []
    for name in (BASE, *(variant.name for variant in written.variants[:_MOST_VARIANTS])):
        try:
            versions[name] = changed(written, {"set": settings}, name)
        except InputError as error:  # a setting may not agree with it
            faults.append(Text(f"{name} is left out: {error}.", aside=True))
    yield from faults
    if BASE not in versions or len(versions) == 1:
        return
    yield from _changes(versions, len(written.variants))
    versions = {name: without_idle(each) for name, each in versions.items()}
    if written.goals:
        yield from _table("Goals", "Goal", versions, _goals)
    for system in (name for name, part in parts_of(written).items() if part):
        base = game_part(versions[BASE], system)
        some = {n: it for n, it in versions.items() if n == BASE or game_part(it, system) != base}
        if len(some) > 1:
            if system == "classified":
                yield from _classified(some)
            else:
                yield from _hero(some)
                yield from _duels(some, bounded(sampling))
            yield from _scenes(some, system, bounded(sampling))


def _changes(versions: Versions, variants: int) -> Iterator[PageBlock]:
    words = f"A variant is a set of changes to try, and {BASE} is the design without any."
    if variants > _MOST_VARIANTS:
        words += f" These are the first {_MOST_VARIANTS} of {variants}."
    yield Text(
        f"{words} A game's tables leave out the variants that don't change that game. "
        "A change to a character shows only in goals, duels and scenes."
    )
    yield Bullets(
        [
            f"{name}: {listing(row.edit for row in edits(versions[BASE], each)) or 'no change'}"
            + _unplayed(each)
            for name, each in versions.items()
            if name != BASE
        ]
    )


def _unplayed(design: Design) -> str:
    """A variant may have fewer degrees than the sheet has effects for."""
    part = design.classified
    words = unplayed_words(part) if part and part.effects else ""
    return words and f" ({words})"


def _table(
    heading: str, rows: str, versions: Versions, column: Callable[[Design], VariantColumn]
) -> Iterator[PageBlock]:
    columns = {}
    for name, design in versions.items():
        try:
            columns[name] = column(design)
        except InputError as error:
            yield Text(f"{name} is left out of the next table: {error}.", aside=True)
    names = dict.fromkeys(row for each in columns.values() for row in each)
    if names:
        cells = [[name, *(each.get(name, "-") for each in columns.values())] for name in names]
        yield Table([rows, *columns], cells, heading)


def _goals(design: Design) -> VariantColumn:
    return {f"{it.name} ({bound_words(it)})": _verdict_words(design, it) for it in design.goals}


def _verdict_words(design: Design, goal: Goal) -> str:
    if goal.is_measured(design):
        verdict = judge(design, goal)
        remark = interval_words(verdict)
    else:  # the notice wouldn't say which variant it is about
        verdict = quietly(judge, design, goal)
        remark = " (no such degree)"
    return f"{state_words(verdict, loud=True)}: {value_words(verdict)}{remark}"


def _classified(versions: Versions) -> Iterator[PageBlock]:
    suited = Suited(versions[BASE])
    toughness = suited.toughness
    asked: dict[str, Any] = suited.blows | {"toughness": toughness, "exact": True}
    # A degree that every version has, so that a row means one thing.
    degree = min(suited.bad_degree, *(classified_part(it).rules.top for it in versions.values()))

    def by_attack(frame: pd.DataFrame, figure: str) -> VariantColumn:
        names = map(cell_words, frame[list(suited.blows)].to_dict("records"))
        return dict(zip(names, rounded(frame, figure), strict=True))

    def injuries(design: Design) -> VariantColumn:
        figure = or_worse(degree, classified_part(design).rules.top)
        return by_attack(classified.sweep(design, **asked, cool=0), figure)

    def hits(design: Design) -> VariantColumn:
        return by_attack(classified.survive(design, **asked, cool_pool=0, within=1), "mean_attacks")

    top = max(classified_part(each).rules.top for each in versions.values())
    target = f"at Toughness {toughness} with no Cool or armor. Exact"
    chance = f"The chance of {injury_words(or_worse(degree, top))} from one hit"
    yield from _table(f"{chance}, {target}", "Attack", versions, injuries)
    yield from _table(f"Mean hits until down, {target}", "Attack", versions, hits)


def _hero(versions: Versions) -> Iterator[PageBlock]:
    usual = Suited(versions[BASE]).typical

    def hits(design: Design) -> VariantColumn:
        frame = hero.survive(design, attack=usual.names, **usual.target, within=1, exact=True)
        return dict(zip(usual.names, rounded(frame, "mean_attacks"), strict=True))

    heading = f"Mean hits to drop a target with {usual.target_words} and STUN {usual.stun}. Exact"
    yield from _table(heading, "Attack", versions, hits)


def _duels(versions: Versions, sampling: dict[str, Any]) -> Iterator[PageBlock]:
    def wins(design: Design) -> VariantColumn:
        ranked = ranking(play_duels(design, sampling)).loc[names]
        return dict(zip(names, rounded(ranked, "p_win_a"), strict=True))

    names = duellists(versions[BASE])
    if names[1:]:
        method = duels_method(sampling["trials"])
        yield from _table(
            f"The share of its duels that each wins. {method}", "Character", versions, wins
        )


def _scenes(versions: Versions, system: str, sampling: dict[str, Any]) -> Iterator[PageBlock]:
    def wins(design: Design) -> VariantColumn:
        frame = play(design, system, Suited(design).scenes(system), sampling)
        names = map(pairing_words, frame[["scene", "a", "b"]].to_dict("records"))
        return dict(zip(names, rounded(frame, "p_win_a"), strict=True))

    if game_part(versions[BASE], system).scenes:
        heading = f"The chance that the side named first wins. {scenes_method(sampling['trials'])}"
        yield from _table(heading, "Scene", versions, wins)
