"""Defining effects, and editing the entries that stand on tabs."""

import pytest

import sim
from sim.bench.results.effect_list import effect_rows, nearest
from sim.bench.results.explaining import axes_of, cell_at
from sim.bench.work import defining, editing, naming
from sim.bench.work.defining import EFFECTS
from sim.bench.work.listed import set_wherever_it_is
from sim.bench.work.typing_values import as_text, from_text
from sim.classified.questions import SCENE
from sim.core.errors import InputError
from sim.design.model import changed
from sim.design.paths import pairs
from tests.bench import wounds
from tests.bench.cellar import Work, write
from tests.tables.making import workbook
from tests.tables.typing_in import Book

LISTS = 'effects_sheet = "{}"\ncharacters_sheet = "{}"\ntoughness ='
LISTED = [["Effect", "Penalty"], ["Dazed", 2], ["Spare", ""]]


def opened(folder, text=wounds.TEXT):
    return Work(write(folder, text, wounds.as_csv(wounds.ROWS)))


def with_lists(folder, *files):
    work = opened(folder, wounds.TEXT.replace("toughness =", LISTS.format(*files)) + wounds.SCENE)
    work.make(defining.with_defaults(work.draft))
    return work


def rows(work):
    return effect_rows(work.draft.readable.classified)


def put(work, *keys, to):
    work.make(set_wherever_it_is(work.draft, ("classified", *keys), to, "It"))


def test_texts_are_listed_with_their_shares_whatever_is_defined(tmp_path):
    work = opened(tmp_path)
    # The skull has 2 faces of 20. The pipe's 14 is a 2DI at Toughness 4 and 5, and a 3DI at 3.
    # The knife's 24 is a 3DI at 4 and 5, and a 4DI at 3.
    shares = {"Skull cracked": 2 / 60, "Skull torn open": 3 / 60, "Skull severed": 1 / 60}
    for _ in range(2):
        found = rows(work)
        assert len(found) == 60 and found["Skull ruined"].share == 0
        assert {name: found[name].share for name in shares} == pytest.approx(shares)
        assert found["Bleeding"].where == "2DI: arm; 3DI: skull"
        work.set(*EFFECTS, "Dead", "penalty", to="lots")
        assert not work.draft.design


def test_shares_wait_for_every_fault_but_a_lacking_definition(tmp_path):
    work = opened(tmp_path)
    assert defining.has_true_shares(work.draft)
    work.make(defining.with_defaults(work.draft, "Bleeding"))
    assert not work.draft.design and defining.has_true_shares(work.draft)
    work.set("classified", "toughness", to="high")
    assert not defining.has_true_shares(work.draft)


def test_shares_are_the_sweeps(tmp_path):
    work = Work(sim.init(tmp_path))
    frame = sim.classified.sweep(work.design, weapon="all", cool=0, effect="all", exact=True)
    swept = frame.groupby("effect", observed=True)["p_effect"].mean().to_dict()
    assert {name: row.share for name, row in rows(work).items()} == pytest.approx(swept)


def test_all_are_defined_in_one_step_and_saved(tmp_path):
    work = opened(tmp_path)
    work.make(defining.added(work.draft, "Maimed"))
    work.make(defining.with_defaults(work.draft))
    work.undo()
    assert work.draft.in_draft(EFFECTS) == {"Maimed": {}}
    work.redo()
    work.save()
    saved = {each.name: each for each in sim.load(tmp_path).classified.effects}
    assert len(saved) == 61 and saved["Gut ruined"].down and saved["Gut torn open"].penalty == 4
    assert [name for name, row in rows(work).items() if not row.is_used] == ["Maimed"]
    for name in ("maimed.", "One; two", " "):
        with pytest.raises(InputError):
            defining.added(work.draft, name)


def test_a_slip_is_mended_and_a_new_name_is_carried(tmp_path):
    goal = '[[goals]]\nname = "Rare"\neffect = "bleeding"\nmetric = "p_effect"\nmax = "50%"\n'
    work = opened(tmp_path, wounds.TEXT + goal)
    slip = next(iter(rows(work).values()))
    assert (slip.name, nearest(work.draft.readable.classified, slip)) == ("Bleding", "Bleeding")
    work.make(naming.merged(work.draft, (*EFFECTS, "Bleding"), "Bleeding").change)
    work.make(defining.with_defaults(work.draft))
    work.set(*EFFECTS, "Dazed", "also", to=["Bleeding"])
    work.set("classified", "tune", "free", "Bleeding.penalty", to="1-5")
    work.make(naming.renamed(work.draft, (*EFFECTS, "Bleeding"), "Gore, lots").change)
    work.save()
    text, sheet = ((tmp_path / name).read_text("utf-8") for name in ("design.toml", "hits.csv"))
    assert (text.count("Gore, lots"), sheet.count("Gore, lots")) == (4, 3)
    assert "ding" not in text + sheet and "Skull torn open\nGore, lots" in sheet


def test_a_new_column_takes_effects(tmp_path):
    work = opened(tmp_path)
    work.make(defining.column_added(work.draft, "2DI blunt"))
    work.type(K2="Ringing ears")
    assert rows(work)["Ringing ears"].where == "2DI blunt: skull"


def test_an_entry_on_a_tab_is_edited_in_its_cell(tmp_path):
    (tmp_path / "cast.csv").write_text(wounds.as_csv(wounds.CAST))
    (tmp_path / "does.csv").write_text(wounds.as_csv(LISTED))
    work = with_lists(tmp_path, "does.csv", "cast.csv")
    put(work, "characters", "Ann", "skill", to="high")
    assert not work.draft.design and "Thug" in work.draft.with_lists["classified"]["characters"]
    put(work, "characters", "Ann", "skill", to=13)
    put(work, "effects", "Dazed", "also", to=["Spare", "Dead"])
    put(work, "effects", "Dazed", "penalty", to=None)
    put(work, "effects", "Spare", "down", to=True)
    work.save()
    assert "Ann,knife,5,13,the lead" in (tmp_path / "cast.csv").read_text()
    does = "Effect,Penalty,Also,Down\nDazed,,Spare; Dead\nSpare,,,yes\n"
    assert (tmp_path / "does.csv").read_text() == does
    assert "Dazed" not in (tmp_path / "design.toml").read_text("utf-8")


def test_an_edit_to_a_workbooks_entry_outlasts_save(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(workbook(Does=LISTED, Cast=wounds.CAST))
    work = with_lists(tmp_path, "book.xlsx#Does", "book.xlsx#Cast")
    put(work, "characters", "Thug", "skill", to=9)
    work.save()
    tab = work.draft.tabs["book.xlsx", "Cast"]
    assert work.draft.cells_to_type(tab) == {(3, 3): "9"}
    assert work.draft.words(tab, (3, 3)) == "Thug, Skill (D3)"
    axes = {"scene": "The stairs", "a": "Ann", "b": "2 Thug", "effect": "Dead"}
    cell = cell_at(SCENE, work.design, axes)
    assert axes_of(SCENE, work.design, cell)["effect"] == "Dead"


def test_tuned_numbers_of_effects_go_where_they_stand(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(workbook(Does=LISTED, Cast=wounds.CAST))
    work = with_lists(tmp_path, "book.xlsx#Does", "book.xlsx#Cast")
    tuned = changed(work.design, {"set": pairs({"Dazed.penalty": 3, "Dead.loses": 2})}, None)
    work.make(editing.made_into(work.draft, tuned, "The fix"))
    assert work.draft.cells_to_type(work.draft.tabs["book.xlsx", "Does"]) == {(2, 1): "3"}
    assert work.draft.in_draft((*EFFECTS, "Dead")) == {"penalty": 4, "loses": 2}


def test_a_formulas_comma_parts_no_thresholds():
    typed, value = "1, toughness + 6, max(toughness, 4) * 3", [1, "toughness + 6"]
    value += ["max(toughness, 4) * 3"]
    assert from_text(typed, depth=1) == value and as_text(value) == typed
    for names in (["arm (left", "leg)"], ["arm, left", "leg"]):
        assert from_text(as_text(names), depth=1) == names


def test_an_effect_that_a_workbook_calculates_is_not_passed_off_as_current(tmp_path):
    book = Book(Hits="d20|Where|Blunt|Sharp|1DI\n1-2|Head|7|6|=F(C2) ->Ouch\n3-20|Body|2|5|Ow")
    data = book.save(tmp_path / "hits.xlsx").read_bytes()
    work = Work(write(tmp_path, wounds.TEXT.replace("hits.csv", "hits.xlsx"), data, "hits.xlsx"))
    work.type(C2=3)
    assert not list(editing.old_numbers(work.draft, work.design))
    assert not defining.has_true_shares(work.draft)
    work.undo()
    work.make(defining.with_defaults(work.draft))
    work.type(C2=3)
    assert [at for _, at in editing.old_numbers(work.draft, work.design)] == [(2, 4)]
