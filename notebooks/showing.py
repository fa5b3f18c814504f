"""How the notebooks show words, tables and plots. A designer's names always stay text."""

import textwrap
from collections.abc import Iterable
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

import sim


def show_html(html: str, plain: str) -> None:
    # The classes keep a name with dollar signs from being typeset as mathematics.
    html = f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'
    display({"text/html": html, "text/plain": plain}, raw=True)  # type: ignore[no-untyped-call]


def paragraphs(lines: Iterable[str]) -> str:
    return "".join(f'<p style="margin: 0.4em 0">{escape(line)}</p>' for line in lines)


def say(*lines: str) -> None:
    show_html(paragraphs(lines), "\n".join(lines))


def table_html(frame: pd.DataFrame) -> str:
    def row(tag: str, values: Iterable[object]) -> str:
        style = "text-align: left; padding: 0.2em 0.6em; max-width: none"
        cells = (f'<{tag} style="{style}">{escape(str(value))}</{tag}>' for value in values)
        return f"<tr>{''.join(cells)}</tr>"

    body = "\n".join(row("td", values) for values in frame.itertuples(index=False))
    head = row("th", frame.columns)
    return f'<table style="margin-left: 0"><thead>{head}</thead><tbody>{body}</tbody></table>'


def table(frame: pd.DataFrame) -> None:
    show_html(table_html(frame), frame.to_string(index=False))


def percent(chance: float) -> str:
    """Rounding never makes a thing look impossible, or certain."""
    if 0 < chance < 0.001:
        return "under 0.1%"
    if 0.999 < chance < 1:
        return "over 99.9%"
    return f"{round(chance * 100, 1):g}%"


def titled(figure: SubFigure, title: str) -> Axes:
    letters = int(figure.bbox.width / figure.dpi * 10)
    figure.suptitle(textwrap.fill(title, letters), size=10.5, weight="bold", parse_math=False)
    return figure.subplots()


def panels(titles: Iterable[str], height: float = 3.6) -> list[Axes]:
    """Room for a plot under each title, up to three abreast. `height` is in inches."""
    titles = list(titles)
    columns, rows = min(len(titles), 3), -(-len(titles) // 3)
    figure = plt.figure(figsize=(7 if columns == 1 else 9.6, height * rows), layout="constrained")
    places = figure.subfigures(rows, columns, squeeze=False).flat
    return [titled(place, title) for place, title in zip(places, titles, strict=False)]


def panel(title: str, height: float = 3.6) -> Axes:
    return panels([title], height)[0]


def open_design(path: str | None) -> sim.Design:
    design = sim.load(path)
    say(f"Design: {design.name}.", *filter(None, [design.note]))
    return design


def choose_weapon(design: sim.Design, name: str) -> tuple[str, dict[str, Any]]:
    """A weapon's name and axes. If the design lacks it, say so and go on with another."""
    for weapon in design.weapons:
        if weapon.casefold() == name.casefold():
            return weapon, {"weapon": weapon}
    if design.weapons:
        other = max(design.weapons, key=design.weapons.__getitem__)
        say(f"This design has no {name}, so its {other} stands in.")
        return other, {"weapon": other}
    last = sim.classified.sweep(design, df=6, exact=True)["table"].iloc[-1]
    say(f"This design has no weapons, so DF 6 on its {last} table stands in.")
    return f"DF 6 {last} weapon", {"table": last, "df": 6}


def choose_cast(design: sim.Design) -> sim.Design:
    """The design, or the starter if no duel can be fought in it."""
    try:
        sim.hero.fight(design, trials=1)
    except sim.InputError as error:
        say(f"The starter's characters and rules stand in, since {error}.")
        return sim.load()
    return design
