"""Renaming and removing, in forms and in the grid."""

import random
from functools import partial

import pytest

import sim
from sim.balance.goals import _estimates
from sim.bench.work import grid_edits, name_cells, naming
from sim.bench.work.references import NAMED_BY
from sim.classified import design_file
from sim.core.errors import InputError
from sim.design import loading
from sim.design.document import by_name, value_at, with_value
from sim.design.games import GAMES
from sim.design.list_kinds import LIST_KINDS
from sim.design.model import changed, parts_of
from sim.engine.sampling import Sampling
from sim.hero import design_file as hero_file
from sim.tables.cells.worksheet import place_at
from tests.bench import named
from tests.bench.cellar import TEXT, Work, write

DESIGNS = [named.on_tabs, named.odd, named.hero]
NEW_NAMES = ["Zed", "Zed, {}", "{} + Zed", "{} then Zed", "Z 7", "z.{}", "Зед"]


def things(draft):
    found = [(kind, x) for kind in ("scenes", "variants") for x in by_name(draft.values.get(kind))]
    found.append(("goals", draft.design.goals[0].name))
    for game, part in parts_of(draft.design).items():
        for kind in ("weapons", "armor", "groups", "effects", "characters"):
            found += [(game, kind, x) for x in by_name(value_at(draft.with_lists, (game, kind)))]
        found += [(game, "locations", x) for x in part.locations.names] if part else []
    part = draft.design.classified
    return found + [("classified", "tables", x) for x in (part.locations.tables if part else ())]


def figures(design):
    """Every cell of every goal, and of each exact one under each variant."""
    found = []
    for each in [design, *(changed(design, {}, x.name) for x in design.variants)]:
        for goal in (x for x in each.goals if each is design or x.asks == "sweep"):
            versus = goal.versus_grid(each) if goal.versus else None
            sampling = Sampling(40, 1, 1) if goal.question.sampled else None
            found.append(_estimates(each, goal, goal.grid(each), versus, sampling)[0].tolist())
    return found


def type_in(work, tab=0, **cells):
    typed = {place_at(address): text for address, text in cells.items()}
    outcome = grid_edits.cells_typed(work.draft, [*work.draft.tabs.values()][tab], typed)
    work.make(outcome.change)
    return outcome.note


def goal(work, name):
    return dict(next(x for x in work.design.goals if x.name == name).axes)


@pytest.mark.parametrize("made", DESIGNS)
def test_no_goal_moves_as_everything_is_renamed(tmp_path, made):
    work, rng = Work(made(tmp_path)), random.Random(23)
    files, before = {x: x.read_bytes() for x in tmp_path.glob("*.*[vl]")}, figures(work.design)
    own = [keys for keys in things(work.draft) if not keys[-1].endswith(" arm")]
    for number, keys in enumerate(own):
        name = rng.choice(NEW_NAMES).format(keys[-1]).replace("ed", f"ed{number}") + "q" * number
        work.make(naming.renamed(work.draft, keys, name).change)
        assert keys[-1] not in [x[-1] for x in things(work.draft) if x[:-1] == keys[:-1]]
        if number % 3 == 0:
            work.save()
    assert figures(work.design) == before
    work.save()
    assert figures(sim.load(tmp_path)) == before
    text = (tmp_path / "design.toml").read_text("utf-8")
    assert text.count("#") == files[tmp_path / "design.toml"].count(b"#")


@pytest.mark.parametrize("made", DESIGNS)
def test_the_design_loads_without_any_one_thing(tmp_path, made):
    draft = Work(made(tmp_path)).draft
    own = [keys for keys in things(draft) if not keys[-1].endswith(" arm")]  # HERO's pair
    for keys in [*own, *((game,) for game in GAMES if game in draft.values)]:
        outcome = naming.removed(draft, keys)
        after = draft.after(outcome.change)
        assert after.design, (keys, after.loaded.faults)
        assert not after.design.goals or keys not in things(after)
        left = {x.name: dict(x.axes).keys() for x in after.design.goals}
        for each in (x for x in draft.design.goals if keys != ("goals", x.name)):
            is_told = f'the goal "{each.name}"' in outcome.goes
            assert is_told if each.name not in left else left[each.name] == dict(each.axes).keys()


@pytest.mark.parametrize("made", [named.in_file, named.on_tabs])
def test_a_removal_says_what_goes_in_turn_and_is_one_step(tmp_path, made):
    work = Work(made(tmp_path))
    before = work.design
    outcome = naming.removed(work.draft, ("classified", "weapons", "axe"))
    goals = [f'the goal "{x}"' for x in ("versus weapon", "effect", "sides")]
    assert set(outcome.goes) == {'the character "Boss"', 'the scene "The raid"', *goals}
    settings = {"the setting lock weapons", "the setting order"}
    assert set(outcome.changes) == {'the goal "list"', 'the variant "mean"', *settings}
    work.make(outcome.change)
    assert goal(work, "list")["weapon"] == "knife"
    assert work.design.classified.tune.order == (("pipe", "knife"),)
    work.undo()
    assert work.design == before
    assert naming.removed(work.draft, ("goals", "one"))[1:3] == ([], [])


def test_a_game_goes_with_its_own_goals_scenes_and_paths(tmp_path):
    work = Work(sim.init(tmp_path))
    outcome = naming.removed(work.draft, ("classified",))
    assert {"its weapons", "its characters", 'the variant "brutal"'} < set(outcome.goes)
    work.make(outcome.change)
    assert [x.system for x in work.design.goals] == ["hero"]
    assert [x.name for x in work.design.variants] == ["hit-locations"]
    assert [x.name for x in work.design.hero.scenes] == ["Two against two"]


def test_a_column_goes_with_its_effects_and_leaves_no_empty_cells(tmp_path):
    work = Work(named.in_file(tmp_path))
    work.make(grid_edits.column_removed(work.draft, *work.draft.tabs.values(), 3).change)
    work.save()
    assert (tmp_path / "hits.csv").read_text().splitlines()[:2] == [
        "Rolls,Location,Blunt,2DI,3DI",
        "1-2,Head,7,Sore,Dead",
    ]
    assert sim.load(tmp_path).weapons == {"pipe": 3}
    with pytest.raises(InputError, match="can't be removed"):
        grid_edits.column_removed(work.draft, *work.draft.tabs.values(), 2)


def test_typing_over_a_name_renames_it(tmp_path):
    work = Work(named.on_tabs(tmp_path))
    before = figures(work.design)
    type_in(work, B2="Skull")
    type_in(work, D1="Edged")
    type_in(work, B1="Spot")
    type_in(work, 1, A2="bar")
    type_in(work, B3="Ribs", B6="Ribs")
    assert goal(work, "one")["weapon"] == "bar" and goal(work, "versus")["table"] == "Edged"
    assert figures(work.design) == before and len(work.undos) == 5
    work.save()
    assert "Rolls,Spot,Blunt,Edged,2DI,3DI,3DI edged" in (tmp_path / "hits.csv").read_text()


def test_a_misspelt_effect_on_a_tab_joins_the_one_that_was_meant(tmp_path):
    work = Work(named.on_tabs(tmp_path))
    outcome = naming.merged(work.draft, ("classified", "effects", "Dead"), "Sore")
    work.make(outcome.change)
    assert work.design.classified.effect_names.known == ["Sore", "Maimed"]
    assert goal(work, "effect")["effect"] == "Sore" and 'the goal "effect"' in outcome.note


def test_a_name_typed_in_a_faulty_sheet_is_said_not_to_be_carried(tmp_path):
    work = Work(named.in_file(tmp_path))
    assert not type_in(work, C2="many")
    assert "keeps it" in type_in(work, B2="Skull")


@pytest.mark.parametrize(("tab", "cells"), [(0, {"B2": ""}), (1, {"A2": ""}), (0, {"B2": "Chest"})])
def test_a_name_in_use_is_not_cleared_or_given_up_for_another(tmp_path, tab, cells):
    with pytest.raises(InputError, match=r"is used by the goal .* straight over it"):
        type_in(Work(named.on_tabs(tmp_path)), tab, **cells)


def test_a_name_pasted_with_other_cells_is_said_not_to_be_carried(tmp_path):
    work = Work(named.in_file(tmp_path))
    assert "each new name on its own" in type_in(work, B2="Skull", C2="8")
    work.undo()
    assert not type_in(work, B2="Skull", C2="7") + type_in(work, B2="Skull", C2="8")
    assert work.design.classified.tune.lock_locations == ("skull",)


def test_a_new_name_may_be_for_every_row_of_a_location(tmp_path):
    draft = Work(named.in_file(tmp_path)).draft
    rows = partial(grid_edits.cells_to_rename, draft, *draft.tabs.values())
    assert rows((3, 1), "Ribs") == [(3, 1), (6, 1)]
    assert rows((3, 1), "Head") == rows((3, 1), "") == rows((3, 2), "Ribs") == []


def test_a_header_that_would_end_a_table_is_refused(tmp_path):
    work = Work(write(tmp_path, TEXT.replace('"sharp"', '"blunt"')))
    with pytest.raises(InputError, match="can't be"):
        type_in(work, D2="#")


def test_left_and_right_stay_a_group(tmp_path):
    work = Work(named.in_file(tmp_path))
    before = figures(work.design)
    assert not type_in(work, B4="Hand (L)")
    assert type_in(work, B4="Hook") == '"hand" is now a group of hook and right hand.'
    assert not type_in(work, B5="Right paw")
    work.save()
    assert figures(sim.load(tmp_path)) == before


def test_a_pair_that_hero_uses_is_not_broken(tmp_path):
    work = Work(named.hero(tmp_path))
    with pytest.raises(InputError, match="have it name each side first"):
        type_in(work, B3="Left wing")
    with pytest.raises(InputError, match="have it name each side first"):
        naming.removed(work.draft, ("hero", "locations", "left arm"))
    type_in(work, 1, M2="left arm = 2; right arm = 2")
    type_in(work, B3="Left wing")
    assert ("left wing", 2) in work.design.hero.character("Dr. No, Jr").armor


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        ({"B3": "Belly"}, 'the goal "effect"'),  # the chest has another row
        ({"B6": "Head"}, 'the goal "versus"'),
        ({"B2": "Left hand", "B4": "Head"}, 'the goal "one"'),
        ({"A2": "10-12", "B2": "Left hand", "C2": "3", "A4": "1-2", "B4": "Head", "C4": "7"}, ""),
    ],
)
def test_moving_rows_between_names_is_no_rename(tmp_path, cells, told):
    work = Work(named.in_file(tmp_path))
    values, note = work.draft.values, type_in(work, **cells)
    assert told in note and bool(told) == bool(note)
    assert work.design and work.draft.values == values


@pytest.mark.parametrize(
    ("keys", "name", "why"),
    [
        (("classified", "weapons", "pipe"), "KNIFE", "is taken"),
        (("classified", "locations", "head"), "top", "is taken"),
        (("classified", "groups", "top"), "hand", "is taken"),
        (("classified", "armor", "hat"), "none", "is taken"),
        (("classified", "effects", "Sore"), "a; b", "no ; in it"),
        (("classified", "characters", "Ann"), "2 Thug", "read another way"),
        (("classified", "weapons", "pipe"), "knife, axe", "read another way"),
        (("variants", "mean"), "base", "there would be a fault"),
    ],
)
def test_a_name_that_would_change_a_meaning_is_refused(tmp_path, keys, name, why):
    with pytest.raises(InputError, match=why):
        naming.renamed(Work(named.in_file(tmp_path)).draft, keys, name)


@pytest.mark.parametrize(
    ("die", "header", "rolls", "without_first", "with_new"),
    [
        (20, "d20", "1-2 3 4-20", "1-3 4-20", "1-2 3 4 5-20"),
        (100, "From,To", "1,9 10,10 11,00", "1,10 11,00", "1,9 10,10 11,11 12,100"),
        (100, "Chance", "10% 20% 70%", "30% 70%", "10% 19% 1% 70%"),
        ('"3d6"', "3d6", "3-5 6-11 12-18", "3-11 12-18", "3-5 6-10 11 12-18"),
        ('"d66"', "d66", "11-16 21-31 32-66", "11-31 32-66", "11-16 21-26 31 32-66"),
    ],
)
def test_the_rolls_close_up_and_make_room(tmp_path, die, header, rolls, without_first, with_new):
    def sheet(rolls, names):
        rows = (f"{x},{name},3,4\n" for x, name in zip(rolls.split(), names, strict=True))
        return f"{header},Location,Blunt,Sharp\n{''.join(rows)}"

    names, file = ["Head", "Arm", "Leg"], tmp_path / "hits.csv"
    work = Work(write(tmp_path, TEXT.replace("die = 20", f"die = {die}"), sheet(rolls, names)))
    work.make(grid_edits.row_removed(work.draft, *work.draft.tabs.values(), 2).change)
    work.save()
    assert file.read_text() == sheet(without_first, names[1:])
    work.undo()
    work.make(name_cells.location_added(work.draft, *work.draft.tabs.values(), 3))
    work.save()
    assert file.read_text() == sheet(with_new, ["Head", "Arm", "New location", "Leg"])


def test_every_key_that_takes_a_name_is_known(tmp_path):
    """A key takes a name if its reader, given a strange one, offers those of the design."""
    found = set()
    for made in (named.in_file, named.hero):
        (folder := tmp_path / made.__name__).mkdir()
        draft = Work(made(folder)).draft
        [(game, part)] = [x for x in parts_of(draft.design).items() if x[1]]
        offered = {x[-1].lower() for x in things(draft)} | {"none"}
        places = [(game, key) for key in (design_file if game != "hero" else hero_file).KEYS]
        places += [(game, "tune", key) for key in design_file.TUNE_KEYS if game != "hero"]
        for kind in (x for x in LIST_KINDS if x.game == game):
            name = next(iter(value_at(draft.values, (game, kind.key))))
            places += [(game, kind.key, name, key) for key in kind.columns]
        for question in GAMES[game].questions.values():
            for axis in (x for x in question.axes if x.read):
                with pytest.raises(InputError) as refused:
                    axis.values(part, "qqq")
                found |= {axis.name} if _offers(refused.value, offered) else set()
        for keys in (x for x in places if not x[-1].endswith("sheet")):
            for strange in ("qqq", [["qqq"]]):
                try:
                    loading.from_values(with_value(draft.values, keys, strange), draft.file.path)
                except InputError as error:
                    found |= {keys[-1]} if _offers(error, offered) else set()
    listed = {key for keys in NAMED_BY.values() for key in keys}
    assert found == listed - {"versus", "attack", "tables"}  # whose readers offer no names


def _offers(error, names):
    offers = (str(x).lower().partition('"qqq"; expected ')[2] for x in error.faults)
    return any(x.startswith(name) for x in offers for name in names)
