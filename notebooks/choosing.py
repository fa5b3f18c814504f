"""What to study, where the reader leaves a setting at None.

Each `choose_` function says what it chose, and gives keywords for `sim`'s questions. Where the
design has nothing to choose from, it says so in one line and gives none.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
from showing import say

import sim
from sim.balance.normal_vs_killing import Typical
from sim.classified.axes import DEFAULT_DF
from sim.classified.blows import workable_dfs
from sim.core.errors import at
from sim.core.listener import quietly
from sim.core.text import count, listing, quote
from sim.core.values import whole_number
from sim.hero.attack import KINDS, Attack
from sim.output.labels import cell_words, top_degree

Keywords = dict[str, Any]

EXAMPLE_TARGET = {"defense": 25, "resistant": 25, "con": 23, "stun": 40, "body": 10}
MOST_ENEMIES = 8
AMPLE_COOL = 10


def skip(reason: str) -> Keywords:
    say(f"Skipped: {reason}.")
    return {}


def hit_words(hit: Keywords) -> str:
    blow = hit.get("weapon") or f"DF {hit['df']} on the {hit['table']} table"
    return f"{blow} against Toughness {hit['toughness']}"


def dfs_to_show(design: sim.Design, table: str) -> list[int]:
    """The usual DFs and those of the table's weapons, where the damage formula has an answer."""
    own = (weapon.df for weapon in design.classified.weapons if weapon.table == table)
    part = design.classified
    return workable_dfs(part, [table], sorted({*DEFAULT_DF, *own}), part.toughness)


def _hits(design: sim.Design, weapon: object, toughness: object) -> Keywords:
    """The axes of every hit that the settings allow."""
    if weapon is not None or design.weapons:
        return {
            "weapon": list(design.weapons) if weapon is None else weapon,
            "toughness": toughness,
        }
    usable = (set(dfs_to_show(design, table)) for table in design.ratings)
    return {"df": sorted(set.intersection(*usable)), "toughness": toughness}


def _best_hit(design: sim.Design, cells: pd.DataFrame, merit: pd.Series) -> Keywords:
    """The first character's own weapon and Toughness if they show anything, or else the best."""
    row = cells.loc[merit.round(9).idxmax()]
    for first in design.classified.characters[:1]:
        own = (cells["weapon"] == first.weapon) & (cells["toughness"] == first.toughness)
        if (own & (merit > 0)).any():
            row = cells[own].iloc[0]
    blow = ("weapon",) if design.weapons else ("table", "df")
    hit = row[[*blow, "toughness"]].to_dict()
    say(f"The hit to study: {hit_words(hit)}, with no armor.")
    return hit


def _degree_shares(sweep: pd.DataFrame) -> pd.DataFrame:
    return sweep[[f"p_{degree}di" for degree in range(top_degree(sweep) + 1)]]


def choose_hit(design: sim.Design, weapon: object, toughness: object) -> Keywords:
    """A hit whose degree is in doubt."""
    if not design.classified:
        return skip("this notebook is about Classified, and the design has no [classified] part")
    hits = _hits(design, weapon, toughness)
    cells = quietly(sim.classified.sweep, design, **hits, cool=0, exact=True)
    return _best_hit(design, cells, 1 - (_degree_shares(cells) ** 2).sum(axis=1).round(9))


def choose_danger(
    design: sim.Design, weapon: object, toughness: object, attacks: object, hit_chance: object
) -> Keywords:
    """A hit that may well put its target down in this many attacks, and that Cool helps with."""
    if not design.classified:
        return skip("Cool belongs to Classified, and the design has no [classified] part")
    with at("ATTACKS"):
        within = whole_number(attacks, 1, 1_000)
    asked = _hits(design, weapon, toughness) | {"within": within, "hit_chance": hit_chance}
    cells, with_cool = (
        quietly(sim.classified.survive, design, **asked, cool_pool=pool, exact=True)
        for pool in (0, AMPLE_COOL)
    )
    if cells["hit_chance"].nunique() > 1:
        raise sim.InputError("HIT_CHANCE: give one chance, such as 0.5")
    cells = cells[cells["p_down"] > 0]
    if cells.empty:
        which = "any of the design's hits" if weapon is toughness is None else "the hit asked for"
        return skip(f"even with no Cool, nobody goes down to {which} in {count(within, 'attack')}")
    helps = cells["p_down"] > with_cool["p_down"][cells.index] + 1e-9
    return _best_hit(design, cells, helps * (1 + cells["p_down"] * (1 - cells["p_down"])))


def choose_moved_hit(design: sim.Design, tuned: sim.Design) -> Keywords:
    """The hit whose degrees the tuning moves most."""
    if not design.classified:
        return skip("these rolls are Classified's, and the design has no [classified] part")
    hits = _hits(design, None, None) | {"cool": 0, "exact": True}
    old, new = (quietly(sim.classified.sweep, each, **hits) for each in (design, tuned))
    moved = (_degree_shares(new) - _degree_shares(old)).abs().sum(axis=1).round(9)
    if moved.any():
        return _best_hit(design, old[moved == moved.max()], moved[moved == moved.max()])
    return skip("with no Cool or armor, the edit moves none of the design's Classified hits")


def choose_attacks(design: sim.Design, dc: object) -> list[str]:
    """A normal and a killing attack of one cost, like those of the design's characters."""
    if not design.hero:
        return list(skip("this notebook is about HERO, and the design has no [hero] part"))
    usual = Typical.of(design)
    with at("DC"):
        dc = usual.dc if dc is None else whole_number(dc, 1, 100)
    energy = usual.attacks[0].energy
    attacks = [str(replace(Attack.of_dc(dc, kind), energy=energy)) for kind in KINDS]
    say(f"The attacks to study: {listing(attacks)}, both of DC {dc}.")
    return attacks


def choose_target(design: sim.Design, attacks: list[str], target: object) -> Keywords:
    """The character who is likeliest to be knocked out, but isn't sure to be."""
    if not attacks:
        return {}
    if target is None and not design.hero.characters:
        say("The design has no HERO characters, so the target is an example.")
        target = EXAMPLE_TARGET
    if isinstance(target, Mapping):
        if unknown := [quote(key) for key in target if key not in EXAMPLE_TARGET]:
            raise sim.InputError(f"TARGET: has {listing(unknown)}; use {listing(EXAMPLE_TARGET)}")
        with at("TARGET"):
            chosen = {key: whole_number(value, 0, 10_000) for key, value in target.items()}
        chosen = EXAMPLE_TARGET | {"resistant": 0} | chosen
    else:
        names = [each.name for each in design.hero.characters] if target is None else target
        cells = quietly(sim.hero.sweep, design, attack=attacks, target=names, exact=True)
        doubt = cells[["p_ko", "p_stunned"]].map(lambda chance: chance * (1 - chance))
        merit = doubt.join(cells["mean_stun_taken"]).groupby(cells["target"], observed=True).sum()
        chosen = {"target": merit.sort_values(list(merit)).index[-1]}
    row = quietly(sim.hero.sweep, design, attack=attacks[0], **chosen, exact=True).iloc[0]
    stats = cell_words(row[list(EXAMPLE_TARGET)].to_dict())
    say(
        f"The target: {chosen['target']} ({stats})." if "target" in row else f"The target: {stats}."
    )
    return chosen


def dcs_and_defenses(dc: int) -> Keywords:
    """About ten of each, around an attack of this DC."""
    step = -(-dc // 6)
    dcs = [each for each in range(dc - 5 * step, dc + 5 * step, step) if 1 <= each <= 100]
    return {"dc": dcs, "defense": range(0, 4 * dc + 3, 1 + 2 * dc // 5)}


def telling_figure(sweep: pd.DataFrame) -> str:
    """Knockouts, unless they are too rare in this HERO sweep to show in a plot."""
    return "p_ko" if sweep["p_ko"].max() >= 0.01 else "mean_stun_taken"


def choose_matchup(design: sim.Design, side: object, enemy: object) -> Keywords:
    """One side against more and more of one enemy: as in the first scene, if there is one."""
    part = design.classified
    if not part or not part.characters:
        return skip("a Classified fight needs [classified.characters], and the design has none")
    ours, theirs = part.characters[0].name, part.characters[:2][-1].name
    for scene in part.scenes[:1]:
        ours, theirs = scene.a[0].text, scene.b[0].fights[0][0]
    with at("ENEMY"):
        theirs = part.character(theirs if enemy is None else enemy).name
    matchup = {"a": ours if side is None else side, "b": f"1-{MOST_ENEMIES} {theirs}"}
    if len(quietly(sim.classified.scene, design, **matchup, trials=1)) > MOST_ENEMIES:
        raise sim.InputError("SIDE: give one side, with no list or range")
    words = f"Side A is {matchup['a']}. Side B is {matchup['b']}."
    if side is enemy is None and part.scenes and (first := part.scenes[0].first):
        matchup["first"] = first
        words += f" As in {quote(part.scenes[0].name)}, the side that acts first is {quote(first)}."
    say(words)
    return matchup


def has_scenes(design: sim.Design, system: str) -> bool:
    part = getattr(design, system)
    if not (part and part.scenes):
        skip(f"the design has no {'HERO' if system == 'hero' else 'Classified'} [[scenes]]")
    return bool(part and part.scenes)


def choose_duel(design: sim.Design) -> Keywords:
    if not design.hero or len(design.hero.characters) < 2:
        return skip("a duel needs two [hero.characters], and the design has fewer")
    return {side: each.name for side, each in zip("ab", design.hero.characters, strict=False)}


def has_goals(design: sim.Design) -> bool:
    if not design.goals:
        skip("this notebook is about goals, and the design has no [[goals]]")
    return bool(design.goals)
