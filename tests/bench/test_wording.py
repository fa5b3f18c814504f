"""Faults and notices in the page's own words."""

import pickle
import tomllib

import pytest

import sim
from sim.bench.work import editing
from sim.bench.work.wording import page_words, way_to
from sim.core.errors import InputError
from sim.core.listener import Listener
from sim.design.document import by_name
from tests.bench import wounds
from tests.bench.cellar import PIPE, RENAMED, SHEET, TEXT, Work, write
from tests.bench.file_words import FILE_WORDS
from tests.tables.making import SAMPLES

WHOLE = TEXT + RENAMED
HERO_GOAL = {"name": "It", "system": "hero", "metric": "p_stunned", "min": 0, "attack": "8d6"}
GOAL, CAST = ("goals", "A pipe always hurts"), ("classified", "characters")
FREE = ("classified", "tune", "free")
# Mistakes that a wrong kind of value doesn't bring about.
MISTAKES = [
    (("classified", "rules", "damage"), "rating / (df - 3)"),
    (("classified", "rules", "thresholds"), [3, 2, "toughness"]),
    (("classified", "rules", "die"), 100),
    (("classified", "tables"), []),
    (("classified", "tables"), ["Edged"]),
    (("classified", "columns"), {"location": "Place"}),
    (("classified", "weapons_sheet"), "hits.csv"),
    (("classified", "toughness"), "1-100000"),
    ((*CAST, "Ann", "policy"), "planned"),
    ((*FREE, "pipe.df"), "1-3"),
    ((*FREE, "head.blunt"), "1-3"),
    ((*FREE, "hero.characters.Thug.pd"), "1-3"),
    (("hero", "characters", "Thug", "armor"), 3),
    (("hero", "characters", "Thug", "armor"), {"head": 3}),
    (("variants", "mean", "toughness"), 3),
    (("variants", "mean", "die"), 6),
    ((*GOAL, "min"), "5%"),
    ((*GOAL, "metric"), "p_win_a"),
    ((*GOAL, "question"), "scene"),
    ((*GOAL, "attack"), "8d6"),
    ((*GOAL, "versus"), {}),
    (GOAL, {"name": "It", "metric": "p_effect", "effect": "Dazed", "min": 0}),
    (GOAL, {"name": "It", "metric": "p_win_a", "question": "scene", "a": "Ann", "min": 0}),
    (GOAL, {"name": "It", "metric": "p_win_a", "question": "fight", "min": 0}),
    (GOAL, {"name": "It", "system": "classified", "question": "fight"}),
    (GOAL, HERO_GOAL | {"location": "head"}),
    (GOAL, HERO_GOAL | {"target": "2 Thug"}),
]
SHEETS = [
    SHEET.replace("Arms;3", "Arms;three"),
    SHEET.replace("17-20", "17+").replace("d20", "Roll"),
    SHEET.replace("d20", "d4+d6"),
    SHEET.replace("Sharp", "2DI"),
    "Roll,Roll,Location,Location,Blunt\n1-5,1-9,Head,Top,3\n6-20,10-20,Body,Low,2\n",
    "Roll,Location,Blunt,Sharp,,Weapon,DF\n1-5,Head,3,3,,pipe,3\n6-20,Body,2,2,,knife,4\n",
    "Roll,Location,%,Blunt,Sharp\n1-5,Head,30,3,3\n6-20,Body,70,2,2\n",
    wounds.as_csv(wounds.ROWS),
]


def said(work, draft=None):
    draft = draft or work.draft
    return [page_words(x, draft=draft) for x in (*draft.loaded.faults, *draft.loaded.notices)]


def said_with(work, keys, value):
    work.set(*keys, to=value)
    found = said(work)
    work.undo()
    return found


def every_key(values, keys=()):
    for key, value in by_name(values).items():
        yield (*keys, key)
        if isinstance(value, dict) or (not keys and isinstance(value, list)):
            yield from every_key(value, (*keys, key))


def test_no_fault_of_a_design_speaks_of_toml_flags_or_commands(tmp_path):
    work = Work(write(tmp_path, WHOLE))
    wrong = [(keys, x) for keys in every_key(tomllib.loads(WHOLE)) for x in (None, "?")]
    found = {words for each in wrong + MISTAKES for words in said_with(work, *each)}
    assert len(found) > 120
    assert not [words for words in found if FILE_WORDS.search(words)]


def test_nor_does_any_of_a_sheet(tmp_path):
    sheets = [("a.csv", text) for text in SHEETS]
    sheets += [(x.name, x.read_bytes()) for x in sorted(SAMPLES.iterdir()) if x.is_file()]
    found = set()
    for number, (name, sheet) in enumerate(sheets):
        (folder := tmp_path / str(number)).mkdir()
        text = f'format = 1\n[classified]\nsheet = "{name}"\nrules.die = 20\n'
        found |= {*said(Work(write(folder, text, sheet, name)))}
    assert len(found) > 20
    assert not [words for words in found if FILE_WORDS.search(words) or str(tmp_path) in words]


@pytest.mark.parametrize(
    ("keys", "value", "start"),
    [
        (("scenes", "Mirror", "b"), "Nobody", "Scenes, Mirror, Second side: unknown"),
        ((*PIPE, "df_range"), "?", "Weapons, pipe, DF range: "),
        ((*GOAL, "max"), "lots", "Goals, A pipe always hurts, At most: "),
        (("hero", "characters", "Thug", "stun"), -1, "Characters, HERO, Thug, STUN: "),
        (("classified", "armor", "hat", "top"), "x", "Armor, hat, top: "),
        (("hero", "edition"), "7e", "Rules, HERO, Edition: "),
    ],
)
def test_a_fault_starts_with_the_way_to_its_field(tmp_path, keys, value, start):
    assert said_with(Work(write(tmp_path, WHOLE)), keys, value)[0].startswith(start)


def test_a_name_is_never_taken_for_a_key():
    assert way_to(("variants", "hero", "pipe", "df")) == ["Design", "Variants", "hero", "pipe.df"]
    assert way_to(("classified", "weapons", "sheet", "df")) == ["Weapons", "sheet", "DF"]


def test_what_a_worker_says_keeps_the_pages_words(tmp_path):
    design, notices = sim.load(write(tmp_path, WHOLE + "[hero.characters.Thug.armor]\nhead=1")), []
    Listener(notice=notices.append).run(sim.hero.sweep, design, attack="8d6", target="Thug")
    with pytest.raises(InputError) as refused:
        sim.hero.sweep(design, attack="8d6", location="head")
    for each in pickle.loads(pickle.dumps([notices[-1], refused.value])):
        assert "--set" in str(each)
        assert page_words(each).endswith("under Rules, HERO, For every edition, Hit locations.")


def test_each_column_that_could_name_the_locations_is_offered(tmp_path):
    sheet = "d20,Ahead,Astern,Blunt,Sharp\n1-5,Top,Aft,3,3\n6-20,Low,Mid,2,2\n"
    work = Work(write(tmp_path, sheet=sheet))
    [fault], names = work.draft.loaded.faults, []
    for mend in fault.mends:
        work.make(editing.mended(work.draft, mend))
        names.append([row.location for row in work.design.classified.locations.rows])
        work.undo()
    assert names == [["Top", "Low"], ["Aft", "Mid"]]
    assert str(fault).count("columns = ") == 1
