"""A fault's place and its mends, as data."""

import pickle

import pytest

import sim
from tests.bench.cellar import BOOK, RENAMED, SHEET, TEXT, write
from tests.tables.making import workbook


def faults(*arguments, **keywords):
    with pytest.raises(sim.InputError) as caught:
        sim.load(write(*arguments, **keywords))
    return caught.value.faults


@pytest.mark.parametrize(
    ("old", "new", "keys"),
    [
        ("df = 3", 'df = "a: b"', ("classified", "weapons", "pipe", "df")),
        ("die = 20", "die = 20\nrules.min_df = -1", ("classified", "rules", "min_df")),
        ("{ top = 1 }", '{ "l. ear" = 1 }', ("classified", "armor", "hat", "l. ear")),
        ('"6-9"', '"x"', ("classified", "tune", "free", "Thug.skill")),
        ("pipe.df = 4", "pipe.df = -4", ("variants", "mean", "pipe", "df")),
        ('"top.blunt" = 5', '"top.blunt" = -5', ("variants", "mean", "top.blunt")),
        ('max = "50%"', 'max = "50%"\narmor = "tin"', ("goals", 1, "armor")),
        ('max = "50%"', "", ("goals", 1)),
        ('b = "Thug"', 'b = "Ghost"', ("scenes", 1, "b")),
        ("hits.csv", "gone.csv", ("classified", "sheet")),
    ],
)
def test_a_fault_has_the_keys_of_its_value(tmp_path, old, new, keys):
    assert faults(tmp_path, (TEXT + RENAMED).replace(old, new, 1))[0].keys == keys


@pytest.mark.parametrize(
    ("rows", "cells"),
    [
        (["1-9,cell A9,x", "10-20,row 1,2"], {(2, 2)}),
        (["1-9,Head,1", "9-20,Body,2"], {(2, 0), (3, 0)}),
        (["1-9,Head,1", "11-20,Body,2"], {(2, 0), (3, 0)}),
        (["1-9,Head,1", "10-20,Body,2,3"], {(3, None)}),
        (["1-3,Head,1", "4-6,Body,2"], {(None, 0)}),
    ],
)
def test_a_sheets_fault_has_its_cells_whatever_the_names_in_it(tmp_path, rows, cells):
    text = 'format = 1\n[classified]\nsheet = "hits.csv"\nrules.die = 20'
    found = faults(tmp_path, text, "\n".join(["Roll,Location,Blunt", *rows]))
    assert {fault.sheet for fault in found} == {(tmp_path / "hits.csv", None)}
    assert {cell for fault in found for cell in fault.cells} == cells


def test_each_tab_that_has_a_table_is_offered(tmp_path):
    book = workbook(Old=BOOK, Notes=[["none"]], New=BOOK)
    (fault,) = faults(tmp_path, TEXT.replace("hits.csv", "./a#1.xlsx"), book, "a#1.xlsx")
    offered = [(mend.keys, mend.value) for mend in fault.mends]
    assert offered == [(("classified", "sheet"), f"./a#1.xlsx#{tab}") for tab in ("Old", "New")]


def test_a_mend_is_toml_only_in_the_message_and_survives_pickling(tmp_path):
    error = sim.InputError(*faults(tmp_path, TEXT.replace("rules.die = 20", ""), SHEET))
    (fault,) = pickle.loads(pickle.dumps(error)).faults
    assert [mend[:2] for mend in fault.mends] == [(("classified", "rules", "die"), 20)]
    assert "`die = 20` under [classified.rules]" in str(fault) == str(error)
    assert "die =" not in fault.worded()


def test_a_notice_is_text_with_its_record(tmp_path):
    said = []
    text = TEXT.replace("2-4", "4-5")
    sim.Listener(notice=said.append).run(sim.load, write(tmp_path, text))
    notice = pickle.loads(pickle.dumps(said[0]))
    assert notice == f'{tmp_path / "design.toml"}: the DF of "pipe" is outside its df_range'
    assert notice.fault.detail == 'the DF of "pipe" is outside its df_range'
