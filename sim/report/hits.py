"""What one Classified hit does to a target with no Cool and no armor."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from sim import plots
from sim.core.text import listing
from sim.report.coverage import Coverage
from sim.report.parts import Exhibit, Panel, Table, bar_panels, shown, where


def degree_figures(covered: Coverage) -> list[str]:
    return [f"p_{degree}di" for degree in range(covered.rules.top + 1)]


def degrees(covered: Coverage) -> Exhibit:
    toughness, toughnesses = covered.toughness, covered.toughnesses
    chosen = sorted({toughnesses[0], toughness, toughnesses[-1]})
    frame = covered.sweep(**covered.blows, toughness=toughnesses, cool=0)
    middle = where(frame, toughness=toughness)
    ranked = middle.sort_values(covered.bad, kind="stable")
    (least, low), (most, high) = (
        (name, shown(middle, covered.bad, **cell))
        for name, cell in map(covered.blow, (ranked.iloc[0], ranked.iloc[-1]))
    )
    reach = f"is {low}" if low == high else f"runs from {low} ({least}) to {high} ({most})"
    panels = {f"Toughness {each}": where(frame, toughness=each) for each in chosen}
    return Exhibit(
        "Injury degrees",
        f"At Toughness {toughness}, the chance of {covered.bad_words} {reach}",
        "The share of hits at each degree of injury, in percent, with no Cool spent.",
        "Exact",
        list(bar_panels(panels, plots.degrees)),
        [Table.of(frame, *covered.lead, "toughness", *degree_figures(covered))],
    )


def heatmaps(covered: Coverage) -> Exhibit:
    tables, bad = covered.tables, covered.bad
    frame = covered.by_df_and_toughness
    return Exhibit(
        "DF and Toughness",
        f"At Toughness {covered.toughness}, {_where_most_hits_are_bad(covered)}",
        f"The chance of {covered.bad_words}, in percent, by DF and Toughness, with no Cool spent.",
        "Exact",
        [Panel(t, partial(plots.heatmap, where(frame, table=t), figure=bad)) for t in tables],
        [Table.across(frame, ["table", "df"], "toughness", bad)],
        dense=True,
    )


def _where_most_hits_are_bad(covered: Coverage) -> str:
    searched = covered.every_df
    every = covered.sweep(table=covered.tables, df=searched, cool=0)
    mostly = every[every[covered.bad] > 0.5]
    tables_at: dict[tuple[int, ...], list[str]] = {}
    for table in covered.tables:
        tables_at.setdefault(tuple(where(mostly, table=table)["df"]), []).append(table)
    mild, claims = tables_at.pop((), []), []
    # Only the usual formula is known to go on rising with the DF.
    reached = "; ".join(
        f"{f'from DF {dfs[0]}' if covered.usual_damage else f'at DF {_runs(dfs)}'} on "
        + listing(tables)
        for dfs, tables in sorted(tables_at.items())
    )
    span = f"{searched[0]} to {searched[-1]}"
    if reached:
        scope = "" if covered.usual_damage else f"of DFs {span}, "
        claims.append(f"{scope}most hits are {covered.bad_words} {reached}")
    if mild:
        claims.append(
            f"no DF from {span} makes most hits {covered.bad_words} on {listing(mild, 'or')}"
        )
    return ", but ".join(claims)


def _runs(numbers: Sequence[int]) -> str:
    """As in "1-3 and 7"."""
    groups = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in pairs] for _, pairs in groups)
    return listing((f"{run[0]}-{run[-1]}" if run[1:] else run[0] for run in runs), most=5)
