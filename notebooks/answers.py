"""Results in words. Each function reads the results that it is given, and rolls nothing."""

from itertools import groupby
from typing import Any

import pandas as pd
from showing import figures, say

import sim

_LAST_DIGITS = 1e-9  # exact chances that differ by less than this share of them are equal


def _text(result: pd.DataFrame, figure: str) -> str:
    """The first row's figure."""
    text = sim.readable(result.head(1), figure).iat[0, 0]
    return text if result["trials"].any() else text.replace(".0%", "%")


def _runs(numbers: pd.Index) -> str:
    """As in "2-4, 7"."""
    groups = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in pairs] for _, pairs in groups)
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def hit_words(hit: dict[str, Any]) -> str:
    blow = hit.get("weapon") or f"DF {hit['df']} on the {hit['table']} table"
    return f"{blow} against Toughness {hit['toughness']}"


def target_words(hits: pd.DataFrame) -> str:
    """From a HERO sweep."""
    row = hits.iloc[0]
    stats = "defense {defense}, resistant {resistant}, CON {con}, STUN {stun}, BODY {body}"
    return f"{row['target']} ({stats.format(**row)})" if "target" in row else stats.format(**row)


def degree_figures(sweep: pd.DataFrame) -> list[str]:
    return list(sweep.filter(regex=r"^p_\d+di$").dropna(axis=1, how="all"))


def degree_words(sweep: pd.DataFrame) -> str:
    shares = enumerate(degree_figures(sweep))
    return ", ".join(f"{degree}DI {_text(sweep, figure)}" for degree, figure in shares)


def likeliest(effects: pd.DataFrame, most: int = 12) -> pd.DataFrame:
    """From a sweep of one hit: the rows of the effects that it has most often."""
    return effects[effects["p_effect"] > 0].nlargest(most, "p_effect")


def effect_words(effects: pd.DataFrame) -> str:
    some, every = likeliest(effects), int((effects["p_effect"] > 0).sum())
    words = [
        f'"{name}" {_text(some.loc[[row]], "p_effect")}' for row, name in some["effect"].items()
    ]
    rest = [f"and {every - len(some)} more"] if every > len(some) else []
    return ", ".join([*words, *rest]) or "none"


def most_moved(old: pd.DataFrame, new: pd.DataFrame) -> dict[str, Any]:
    """From exact sweeps of the same hits: the one whose degrees moved most, if any did."""
    moved = (new[degree_figures(new)] - old[degree_figures(old)]).abs().sum(axis=1).round(9)
    blow = ["weapon"] if "weapon" in old else ["table", "df"]
    return old.loc[moved.idxmax(), [*blow, "toughness"]].to_dict() if moved.any() else {}


def tell_knockouts(hits: pd.DataFrame, lasting: pd.DataFrame) -> None:
    """From exact `sweep` and `survive` results of a normal and a killing attack."""
    for index, attack in hits["attack"].items():
        hit, mean = hits.loc[[index]], lasting.loc[[index]]
        downs = f"It takes {_text(mean, 'mean_attacks')} hits on average to put the target down"
        if mean["mean_attacks"].iloc[0] == float("inf"):
            downs = "No number of hits puts the target down"
        say(
            f"{attack} knocks the target out with {_text(hit, 'p_ko')} of single hits, "
            f"and Stuns it with {_text(hit, 'p_stunned')}. {downs}."
        )
    normal, killing = hits["p_ko"]
    if normal == killing == 0:
        say("So neither can knock this target out with one hit.")
    elif abs(normal - killing) <= _LAST_DIGITS * max(normal, killing):
        say("So the two are equally likely to knock this target out with one hit.")
    else:
        ahead = "killing" if killing > normal else "normal"
        say(f"So the {ahead} attack is likelier to knock this target out with one hit.")


def tell_lead_by_defense(lines: pd.DataFrame) -> None:
    """From an exact `sweep` of a normal and a killing attack across resistant defenses."""
    chances = lines.pivot(index="defense", columns="kind", values="p_ko")
    leads = []
    for kind, other in (("normal", "killing"), ("killing", "normal")):
        if len(ahead := chances.index[chances[kind] > chances[other] * (1 + _LAST_DIGITS)]):
            leads.append(f"the {kind} attack leads at {_runs(ahead)}")
    verdict = " and ".join(leads) or "neither attack leads"
    say(
        f"In one-hit knockouts against all-resistant defenses of {_runs(chances.index)}, {verdict}."
    )


def tell_cool_needed(pools: pd.DataFrame, wanted: object) -> None:
    """From an exact `survive` across policies, and every pool from 0 up."""
    share = _chance(wanted)
    if pools["hit_chance"].nunique() > 1 or pools["within"].nunique() > 1:
        raise sim.InputError("ATTACKS and HIT_CHANCE: give one of each, such as 9 and 0.5")
    within, hit_chance = (pools[axis].iloc[0] for axis in ("within", "hit_chance"))
    attacks = f"{within} attack{'s' * int(within != 1)}"
    if not pools["p_down"].any():
        say(f"Even with no Cool, nobody goes down to this hit in {attacks}.")
        say("Try a lower TOUGHNESS, another WEAPON or more ATTACKS.")
        return
    if hit_chance < 1:
        attacks += f", each with a {hit_chance * 100:.10g}% chance to hit,"
    say(f"To stand through {attacks} at least {share * 100:.10g}% of the time:")
    for policy, rows in pools.groupby("policy", sort=False, observed=True):
        # This forgives the arithmetic's last digits, but makes nothing certain.
        enough = rows[rows["p_down"] <= (1 - share) * (1 + _LAST_DIGITS)]
        if len(enough):
            least, gives = enough["cool_pool"].iloc[0], _text(enough, "p_standing")
            say(f"Under {policy} it takes {least or 'no'} Cool, which gives {gives}.")
        else:
            best, most = _text(rows.nsmallest(1, "p_down"), "p_standing"), rows["cool_pool"].max()
            best = f"just under {best}" if best == f"{round(share * 100, 1):g}%" != "0%" else best
            say(f"Under {policy} no pool up to {most} is enough: the best is {best}.")


def _chance(wanted: object) -> float:
    text = str(wanted).strip()
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise sim.InputError(f'WANTED: expected a chance such as 0.9 or "90%", not {wanted!r}')
    return share


def tell_fairest(fights: pd.DataFrame, opening: str) -> None:
    """From a `scene` across the number of enemies."""
    lead = fights["p_win_a"] - fights["p_win_b"]
    if fights["a"].nunique() > 1:
        raise sim.InputError("SIDE: give one side, with no list or range")
    if not (fights["p_win_a"] + fights["p_win_b"]).any():
        say(f"{opening}, every fight that was played ended in a draw.")
        return
    if (fights["p_win_a_low"] > fights["p_win_b_high"]).all():
        fight, verdict = fights.tail(1), "side A wins more than it loses at every number tried"
    elif (fights["p_win_a_high"] < fights["p_win_b_low"]).all():
        fight, verdict = fights.head(1), "side A loses more than it wins at every number tried"
    else:
        fight, verdict = fights.loc[[lead.abs().idxmin()]], "this fight came out most even"
    say(
        f"{opening}, {verdict}: against {fight['b'].iloc[0]}, side A ({fight['a'].iloc[0]}) "
        f"wins {_text(fight, 'p_win_a')} and loses {_text(fight, 'p_win_b')}."
    )


def scene_table(scenes: pd.DataFrame) -> None:
    shown = ("variant", "scene", "a", "b", "first", "p_win_a", "p_win_b", "p_draw", "p_any_down_a")
    length = "mean_rounds" if "mean_rounds" in scenes else "mean_seconds"
    figures(scenes, *(name for name in shown if name in scenes), length)


def tell_edit(tuning: Any, before: pd.DataFrame, after: pd.DataFrame) -> None:
    """The fix or else the closest edit, with `check`'s verdicts before and after it."""
    best = tuning.closest or tuning
    met = f"{before['passed'].sum()} of {len(before)}"
    if not best.edits:
        verdict = "Nothing needs changing" if before["passed"].all() else "The tuner has no edit"
        say(f"{verdict}. Goals met: {met}.")
    else:
        opening = "No edit meets every goal. The closest is" if tuning.closest else "The fix"
        say(
            f"{opening}: {'; '.join(map(str, best.edits))}.",
            f"Goals met: {met} as written, and {after['passed'].sum()} after.",
        )
    for goal in after["goal"][~after["passed"]]:
        say(f"Not met: {goal}")
