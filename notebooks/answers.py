"""Results in words. Each function reads the results that it is given, and rolls nothing."""

from dataclasses import replace

import pandas as pd
from showing import figures, say, table

import sim
from sim.balance.comparison import Comparison, comparison_lines
from sim.balance.comparison.lines import SCENES_LEFT_OUT, scene_note
from sim.balance.goal_words import bound_words, interval_words, state_words, value_words
from sim.balance.goals import Verdict, measure_words
from sim.balance.tuner import sheet_change_lines, tuning_lines
from sim.balance.tuner.result import Tuning
from sim.classified.injury import SERIOUS
from sim.core.errors import at
from sim.core.text import count, exact_percent, listing, percent, runs
from sim.core.values import chance
from sim.hero.attack import KINDS
from sim.output.labels import injury_words, or_worse, top_degree, with_standing
from sim.output.ranking import ranking
from sim.output.rounding import rounded

_LAST_DIGITS = 1e-9  # exact chances that differ by less than this share of them are equal
_FLAG_ADVICE = ("tune -o DIR writes this one.", "tune -o DIR writes this edit.")


def _text(result: pd.DataFrame, figure: str) -> str:
    """The first row's figure."""
    value = result[figure].iloc[0]
    if figure.startswith("p_") and result["method"].iloc[0] == "exact":
        return percent(value)
    return str(rounded(result.head(1), figure)[0])


def _serious(sweep: pd.DataFrame) -> str:
    top = top_degree(sweep)
    return or_worse(min(SERIOUS, top), top)


def degree_figures(sweep: pd.DataFrame) -> list[str]:
    return [f"p_{degree}di" for degree in range(top_degree(sweep) + 1)]


def degree_words(sweep: pd.DataFrame) -> str:
    shares = enumerate(degree_figures(sweep))
    return ", ".join(f"{degree}DI {_text(sweep, figure)}" for degree, figure in shares)


def tell_cliff(grid: pd.DataFrame) -> None:
    """The largest move between neighbouring DFs of an exact sweep."""
    figure = _serious(grid)
    earlier = grid.groupby(["table", "toughness"], observed=True)[["df", figure]].shift()
    moves = (grid[figure] - earlier[figure]).abs().round(9)[grid["df"] == earlier["df"] + 1]
    if not moves.any():
        say(f"In these heatmaps, no step of one DF moves the chance of {injury_words(figure)}.")
        return
    row, before = grid.loc[moves.idxmax()], earlier[figure][moves.idxmax()]
    say(
        f"No step of one DF in these heatmaps is steeper than this: on the {row['table']} table "
        f"at Toughness {row['toughness']}, from DF {row['df'] - 1} to {row['df']}, the chance of "
        f"{injury_words(figure)} goes from {percent(before)} to {percent(row[figure])}."
    )


def tell_knockouts(hits: pd.DataFrame, lasting: pd.DataFrame) -> None:
    """From exact `sweep` and `survive` results of a normal and a killing attack."""
    for index, hit in hits.iterrows():
        mean = lasting.loc[[index]]
        downs = f"It takes {_text(mean, 'mean_attacks')} hits on average to put the target down"
        if mean["mean_attacks"].iloc[0] == float("inf"):
            downs = "No number of hits puts the target down"
        say(
            f"{hit['attack']} knocks the target out with {percent(hit['p_ko'])} of single hits, "
            f"and Stuns it with {percent(hit['p_stunned'])}. {downs}."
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
    for kind, other in (KINDS, KINDS[::-1]):
        if len(ahead := chances.index[chances[kind] > chances[other] * (1 + _LAST_DIGITS)]):
            leads.append(f"the {kind} attack leads at {runs(ahead)}")
    verdict = listing(leads) or "neither attack leads"
    say(f"In one-hit knockouts against all-resistant defenses of {runs(chances.index)}, {verdict}.")


def tell_cool_needed(pools: pd.DataFrame, wanted: object) -> None:
    """From an exact `survive` across policies, and every pool from 0 up."""
    with at("WANTED"):
        share = chance(wanted)
    attacks = count(int(pools["within"].iloc[0]), "attack")
    if (hit_chance := pools["hit_chance"].iloc[0]) < 1:
        attacks += f", each with a {exact_percent(hit_chance)} chance to hit,"
    say(f"To stand through {attacks} at least {exact_percent(share)} of the time:")
    for policy, rows in with_standing(pools).groupby("policy", sort=False, observed=True):
        standing = rows.set_index("cool_pool")["p_standing"]
        # Rounding forgives the arithmetic's last digits, but must not make anything certain.
        enough = standing[(standing if share == 1 else standing.round(12)) >= share]
        if len(enough):
            least, gives = enough.index[0], percent(enough.iloc[0])
            say(f"Under {policy} it takes {least or 'no'} Cool, which gives {gives}.")
        else:
            best = percent(standing.max())
            best = f"just under {best}" if best == percent(share) != "0%" else best
            say(f"Under {policy} no pool up to {standing.index[-1]} is enough: the best is {best}.")


def tell_fairest(fights: pd.DataFrame, opening: str) -> None:
    """From a `scene` across the number of enemies."""
    lead = fights["p_win_a"] - fights["p_win_b"]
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
    shown = ("variant", "scene", "a", "b", "first", "p_win_a", "p_win_b", "p_draw")
    length = "mean_rounds" if "mean_rounds" in scenes else "mean_seconds"
    figures(scenes, *(name for name in shown if name in scenes), length)


def tell_duels(duels: pd.DataFrame) -> None:
    """From a `fight` in which each pair meets once."""
    cast = ranking(duels)
    if not cast["p_win_a"].any():
        say("Every duel that was played ended in a draw.")
        return
    leaders = list(cast.index[cast["leads"]])
    lead = (
        f"{listing(leaders)} lead, too close to call" if leaders[1:] else f"{leaders[0]} wins most"
    )
    shares = zip(cast.index, rounded(cast, "p_win_a"), strict=True)
    won = ", ".join(f"{name} {share}" for name, share in shares)
    say(f"{lead}. Each one's share of duels won: {won}.")
    if len(duels) > 1:
        gap = (duels["p_win_a"] - duels["p_win_b"]).abs()
        for words, index in (("closest", gap.idxmin()), ("most one-sided", gap.idxmax())):
            duel = duels.loc[[index]]
            say(
                f"The {words} pair in these duels: {duel['a'].iloc[0]} wins "
                f"{_text(duel, 'p_win_a')}, and {duel['b'].iloc[0]} {_text(duel, 'p_win_b')}."
            )


def goal_table(design: sim.Design, verdicts: pd.DataFrame) -> None:
    rows = []
    for goal, row in zip(design.goals, verdicts.itertuples(), strict=True):
        fields = ("passed", "value", "cell", "low", "high", "certain")
        verdict = Verdict(goal=goal, **{name: getattr(row, name) for name in fields})
        value = f"{measure_words(goal)}: {value_words(verdict)}{interval_words(verdict)}"
        state = state_words(verdict, loud=True)
        rows.append([state, goal.name, value, bound_words(goal), verdict.cell])
    table(pd.DataFrame(rows, columns=["Verdict", "Goal", "Value", "Wanted", "Where"]))


def tell_comparison(changes: Comparison) -> None:
    # The note's command would open the design in the folder, which may not be this one.
    note, lines = scene_note(changes), comparison_lines(changes, most=5)
    say("\n".join(SCENES_LEFT_OUT if note and line == note else line for line in lines))


def tell_tuning(tuning: Tuning) -> None:
    # The goals are shown elsewhere, and advice on flags is for the command line.
    lines = tuning_lines(replace(tuning, goals=()) if tuning.steps != 0 else tuning)
    say("\n".join(line for line in lines if not line.endswith(_FLAG_ADVICE)))


def tell_edit(tuning: Tuning, before: pd.DataFrame, after: pd.DataFrame) -> None:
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
    if cells := sheet_change_lines(replace(tuning, edits=best.edits, design=best.design)):
        say("\n".join(cells))
