"""Every view of a design. The report, the bench and the notebooks each walk this list."""

from dataclasses import replace
from functools import partial

from sim.classified.character import POLICIES
from sim.design.games import GAMES
from sim.design.model import hero_part
from sim.views import effects, fights, injuries, knockouts, searches
from sim.views.menus import (
    ARMOR,
    ATTACK,
    BARS,
    BLOW,
    COOL,
    DEGREES,
    DEPTHS,
    HITS,
    LINES,
    MAP,
    OUTCOMES,
    POLICY,
    RESISTANT,
    TABLE,
    TOUGHNESS,
    WITHIN,
    WORN,
    blows,
    cast_on_cast,
    figure_menu,
    typical_attacks,
)
from sim.views.view import Cells, View, along

CLASSIFIED, HERO = GAMES["classified"].questions, GAMES["hero"].questions
_BAD_INJURY = figure_menu(CLASSIFIED["sweep"], lambda it: it.bad)
_STUN_TAKEN = figure_menu(HERO["sweep"], lambda it: "mean_stun_taken")


def _scenes(system: str, title: str) -> View:
    return View(
        title,
        GAMES[system].questions["scene"],
        OUTCOMES,
        partial(fights.scene_cells, system),
        finding=partial(fights.scenes, system),
        needs=lambda it: it.scenes(system),
        tab=title,
        answer=partial(fights.play_scenes, system),
    )


def _scene_curves(system: str, title: str, curve: fights.SceneCurve) -> View:
    return View(
        title,
        GAMES[system].questions["scene"],
        LINES,
        partial(curve.cells, system),
        finding=curve.finding,
        needs=lambda it: it.scenes(system),
        answer=partial(curve.play, system),
    )


VIEWS = (
    View(
        "Injury degrees",
        CLASSIFIED["sweep"],
        DEGREES,
        lambda it: Cells(blows(it)),
        menus=[TOUGHNESS, COOL, ARMOR],
        panels=TOUGHNESS,
        finding=injuries.degrees,
        tab="Injuries",
    ),
    View(
        "Effects",
        CLASSIFIED["sweep"],
        MAP,
        lambda it: Cells(effects.effect_rows(it), blows(it), figure="p_effect"),
        menus=[TOUGHNESS, COOL, ARMOR],
        finding=effects.by_weapon,
        needs=lambda it: it.effects,
        tab="Effects",
        measure="Chance of each effect from one hit",
    ),
    View(
        "DF and Toughness",
        CLASSIFIED["sweep"],
        MAP,
        lambda it: Cells(along("df", it.map_dfs), along("toughness", it.toughnesses)),
        menus=[_BAD_INJURY, TABLE, COOL, ARMOR],
        panels=TABLE,
        finding=injuries.by_df_and_toughness,
        tab="Map",
    ),
    View(
        "Cool",
        CLASSIFIED["sweep"],
        LINES,
        lambda it: Cells(blows(it), along("cool", it.cools)),
        menus=[_BAD_INJURY, TOUGHNESS, ARMOR],
        finding=injuries.cool,
    ),
    View(
        "Armor",
        CLASSIFIED["sweep"],
        DEGREES,
        lambda it: Cells(blows(it)),
        menus=[WORN, TOUGHNESS, COOL],
        panels=WORN,
        finding=injuries.armor,
        needs=lambda it: it.part.armor,
    ),
    View(
        "Survival",
        CLASSIFIED["survive"],
        LINES,
        lambda it: Cells(
            along("cool_pool", it.few_pools, "{} Cool"), along("within", HITS), figure="p_down"
        ),
        menus=[BLOW, TOUGHNESS, POLICY, ARMOR],
        panels=POLICY,
        finding=injuries.survival,
        tab="Survival",
    ),
    View(
        "What Cool buys",
        CLASSIFIED["survive"],
        LINES,
        lambda it: Cells(
            along("policy", POLICIES), along("cool_pool", it.pools), figure="mean_attacks"
        ),
        menus=[BLOW, TOUGHNESS, ARMOR],
        finding=injuries.worth_of_cool,
    ),
    _scenes("classified", "Scenes"),
    View(
        "Fates",
        CLASSIFIED["scene"],
        MAP,
        effects.fate_cells,
        menus=[effects.SIDE],
        finding=effects.fates,
        needs=lambda it: it.effects and it.scenes("classified"),
        answer=partial(fights.play_scenes, "classified"),
    ),
    _scene_curves("classified", "More enemies", fights.BY_ENEMIES),
    _scene_curves("classified", "Cool in scenes", fights.BY_COOL),
    *searches.views_of("classified", ("Worth", "One stat", "Best builds", "Encounters")),
    View(
        "Normal against killing",
        HERO["sweep"],
        LINES,
        lambda it: Cells(
            typical_attacks(it),
            along("defense", it.defenses),
            it.typical.one_hit | {"resistant": "100%"},
        ),
        menus=[_STUN_TAKEN],
        finding=knockouts.normal_against_killing,
    ),
    View(
        "Knockout chance",
        HERO["sweep"],
        LINES,
        lambda it: Cells(
            typical_attacks(it), along("defense", it.defenses), it.typical.one_hit, "p_ko"
        ),
        menus=[RESISTANT],
        panels=RESISTANT,
        finding=knockouts.chance,
    ),
    View(
        "Knockout depth",
        HERO["sweep"],
        DEPTHS,
        lambda it: Cells(
            along("defense", it.few_defenses), fixed=it.typical.one_hit | {"resistant": "100%"}
        ),
        menus=[ATTACK],
        panels=ATTACK,
        finding=knockouts.depth,
    ),
    View(
        "Hits to knockout",
        HERO["survive"],
        LINES,
        lambda it: Cells(typical_attacks(it), along("within", HITS), it.target, "p_down"),
        finding=knockouts.hits_needed,
    ),
    View(
        "Hit locations",
        HERO["sweep"],
        BARS,
        lambda it: Cells(
            along("location", hero_part(it.design).locations.names), fixed=it.located_target
        ),
        menus=[_STUN_TAKEN, ATTACK],
        panels=ATTACK,
        finding=knockouts.locations,
        needs=lambda it: hero_part(it.design).played().rules.hit_locations,
    ),
    View(
        "Knockouts",
        HERO["survive"],
        MAP,
        lambda it: replace(cast_on_cast(it), figure="p_down"),
        menus=[WITHIN],
        tab="Knockouts",
        measure="Chance of being knocked out or killed",
    ),
    View(
        "HERO hits",
        HERO["sweep"],
        MAP,
        partial(cast_on_cast, con=20),
        menus=[_STUN_TAKEN],
        tab="HERO hits",
    ),
    View(
        "Duels",
        HERO["fight"],
        OUTCOMES,
        fights.duel_cells,
        finding=fights.duels,
        needs=lambda it: hero_part(it.design).characters[1:],
        measure="Who wins each duel",
        answer=lambda it, keywords, sampling: fights.play_duels(it.design, sampling),
    ),
    _scenes("hero", "HERO scenes"),
    _scene_curves("hero", "More HERO enemies", fights.BY_ENEMIES),
    *searches.views_of("hero", ("HERO worth", "One HERO stat", "HERO builds", "HERO encounters")),
)
