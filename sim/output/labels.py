"""What a result's columns are called for a reader, and which of its axes tell its rows apart."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from sim.core.text import count
from sim.design.grid import cell_words

# Each figure's short heading, and its full name.
FIGURES = {
    **{f"p_{n}di": (f"{n}DI", f"Chance of a {n}DI") for n in range(4)},
    **{f"p_{n}di_plus": (f"{n}DI+", f"Chance of a {n}DI or worse") for n in (1, 2)},
    "mean_degree": ("mean degree", "Mean injury degree"),
    "mean_damage": ("mean damage", "Mean damage"),
    "mean_stun_taken": ("mean STUN", "Mean STUN taken"),
    "mean_body_taken": ("mean BODY", "Mean BODY taken"),
    "p_no_damage": ("no damage", "Chance of no damage"),
    "p_stunned": ("Stunned", "Chance of being Stunned"),
    "p_ko": ("KO", "Chance of a knockout"),
    **{
        f"p_ko_{band}": (f"KO {band}", f"Chance of a knockout in the {band} band")
        for band in ("phase", "turn", "minute", "gm")
    },
    "p_dying": ("dying", "Chance of dying"),
    "p_dead": ("dead", "Chance of death"),
    "p_knockback": ("knocked back", "Chance of knockback"),
    "mean_knockback": ("mean inches", "Mean knockback (inches)"),
    "p_down": ("down", "Chance of being down"),
    "p_standing": ("still standing", "Chance of still standing"),
    "mean_attacks": ("mean attacks", "Mean attacks until down"),
    "p_2di_plus_old": ("before", "Chance of a 2DI or worse, before"),
    "p_2di_plus_new": ("after", "Chance of a 2DI or worse, after"),
    "p_exactly": ("exactly", "Chance of this total"),
    "p_at_least": ("at least", "Chance of this total or more"),
    "mean_gain": ("more attacks", "Further attacks survived"),
    "p_falls": ("falls now", "Chance of falling on this attack"),
    "mean_seconds_out": ("seconds out", "Mean seconds until it wakes"),
    "p_win_a": ("A wins", "Chance that A wins"),
    "p_win_b": ("B wins", "Chance that B wins"),
    "p_draw": ("draw", "Chance of a draw"),
    "mean_seconds": ("mean seconds", "Mean length (seconds)"),
    "p_loser_dying": ("loser dying", "Chance that the loser is dying or dead"),
    "p_loser_out_a_minute": ("loser out a minute", "Chance that the loser is out for a minute"),
}
AXES = {
    "weapon": "Weapon",
    "table": "Table",
    "df": "DF",
    "toughness": "Toughness",
    "cool": "Cool spent",
    "location": "Location",
    "edition": "Edition",
    "attack": "Attack",
    "dc": "DC",
    "kind": "Kind",
    "target": "Target",
    "defense": "Defense",
    "resistant": "Resistant",
    "resistant_share": "Resistant share",
    "con": "CON",
    "stun": "STUN",
    "body": "BODY",
    "cool_pool": "Cool pool",
    "policy": "Policy",
    "down_at": "Down at",
    "hit_chance": "Hit chance",
    "within": "Attacks",
    "rolled_stun": "STUN rolled",
    "stun_left": "STUN left",
    "a": "A",
    "b": "B",
}
SHARES = ("resistant_share", "hit_chance")
# Columns that follow from another, and so tell no rows apart.
_FOLLOWERS = {
    "weapon": ("table", "df"),
    "attack": ("dc", "kind"),
    "target": ("defense", "resistant", "resistant_share", "con", "stun", "body"),
}


def free_axes(frame: pd.DataFrame) -> list[str]:
    following = {name for lead, names in _FOLLOWERS.items() if lead in frame for name in names}
    if "resistant_share" in frame:
        shares = frame["resistant_share"].notna()
        following |= (
            {"resistant"} if shares.all() else set() if shares.any() else {"resistant_share"}
        )
    return [name for name in frame.columns if name in AXES and name not in following]


def varying_axes(frame: pd.DataFrame) -> list[str]:
    return [name for name in free_axes(frame) if frame[name].nunique(dropna=False) > 1]


def words_for(row: "pd.Series[Any]", axes: Iterable[str]) -> str:
    return cell_words({name: row[name] for name in axes if pd.notna(row[name])})


def fixed_words(frame: pd.DataFrame) -> str:
    """The axes that every row shares."""
    varying = varying_axes(frame)
    return words_for(frame.iloc[0], (name for name in free_axes(frame) if name not in varying))


def with_standing(frame: pd.DataFrame) -> pd.DataFrame:
    """A survival frame with the chance of still standing, which is what a designer asks for."""
    return frame.assign(
        p_standing=1 - frame["p_down"],
        p_standing_low=1 - frame["p_down_high"],
        p_standing_high=1 - frame["p_down_low"],
    )


def method_words(frame: pd.DataFrame) -> str:
    if (frame["method"] == "exact").all():
        return "Exact"
    least, most = int(frame["trials"].min()), int(frame["trials"].max())
    trials = count(most, "trial") if least == most else f"{least:,} to {most:,} trials"
    return f"Sampled, {trials} a cell"
