"""`worth` and `encounters` against one default `scene`, and how they grow with the cast."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import sim
from benchmarks.measuring import Row, best_seconds

_PARTIES = {"classified": "Agent + Henchman", "hero": "Brick + Acrobat"}


def _with_copies(design: sim.Design, system: str, times: int) -> sim.Design:
    part = getattr(design, system)
    copies = (
        replace(it, name=f"{it.name} v{n}") for n in range(1, times) for it in part.characters
    )
    return replace(design, **{system: replace(part, characters=(*part.characters, *copies))})


def rows() -> Iterator[Row]:
    design = sim.load()
    for system, party in _PARTIES.items():
        game, cast = getattr(sim, system), getattr(design, system).characters
        worths = [partial(game.worth, design, who=it.name, workers=1) for it in cast]
        for work in worths:
            frame = work()
            assert (frame["gain_high"] - frame["gain_low"]).max() <= 0.02, "not within a point"
        encounters = partial(game.encounters, a=party, workers=1)
        larger = _with_copies(design, system, 10)
        scene, sizing, sizing_more, worth_more, *each = best_seconds(
            partial(game.scene, design, workers=1),
            partial(encounters, design),
            partial(encounters, larger),
            partial(game.worth, larger, workers=1),
            *worths,
            rounds=5,
            clock=time.process_time,
        )
        slowest = cast[each.index(max(each))].name
        for work, ours, other, most in (
            (f"`worth {system}` for {slowest}, its slowest, against `scene`", max(each), scene, 5),
            (f"`encounters {system}` for {party} against `scene`", sizing, scene, 10),
            (f"`encounters {system}` with ten times the cast", sizing_more, sizing, 12),
            (f"`worth {system}` with ten times the cast", worth_more, each[0], 12),
        ):
            yield Row(work, f"{ours:.3g} s against {other:.3g} s", ours / other, most=most)
