"""A saved design gives every result that the original did."""

import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.cli import run
from tests.design.alley import SHEET, TEXT

SETTINGS = {
    "stun_multiplier": ["1d6-1", "1d3"],
    "min_stun_multiplier": [0, 1, 4],
    "stunned_loses_phase": [False, True],
    "ties": ["upper"],
    "never_down": [[], ["head"], "all"],
    "pipe.df": [2, 9],
    "head.crush": [0, 6],
    "Dr. No.dc": [4, 14],
    "Ox.attack": ["2½d6+1K energy"],
    "Ox.red": [0, 5],
}
HERO_SECTIONS = [
    "",
    '[hero]\nedition = "5e"\n',
    "[hero.rules]\nmin_stun_multiplier = 4\n",
    '[hero.overrides]\nSTUN_MULTIPLIER = "1d3"\n',
]


def results(design, variants):
    tuning = sim.tune(design)
    frames = [
        sim.check(design),
        sim.classified.sweep(design, weapon="all", variant=variants, location="all", trials=99),
        sim.classified.survive(design, weapon="all", cool_pool=2, within=3, exact=True),
        sim.hero.sweep(design, edition="all", dc=6, target="all", variant=variants, exact=True),
        sim.hero.fight(design, trials=99),
    ]
    edits = [(edit.name, edit.table, edit.old, edit.new) for edit in tuning.edits]
    return [frame.to_csv() for frame in frames], tuning.status, tuning.steps, edits


@settings(max_examples=25)
@given(
    values=st.fixed_dictionaries({}, optional={k: st.sampled_from(v) for k, v in SETTINGS.items()}),
    hero=st.sampled_from(HERO_SECTIONS),
    variant=st.sampled_from([None, "gritty", "Old claws"]),
)
def test_whatever_was_set(tmp_path_factory, values, hero, variant):
    folder = tmp_path_factory.mktemp("saved")
    (folder / "design.toml").write_text(TEXT.replace("[hero.", f"{hero}[hero.", 1))
    (folder / "locations.csv").write_text(SHEET)
    design = sim.load(folder, set=values, variant=variant)
    again = sim.load(sim.save(design, folder / "out"))
    variants = None if variant else "all"
    assert results(again, variants) == results(design, variants)
    assert replace(again, variants=design.variants) == design
    if variant:  # naming it again undoes nothing
        assert sim.load(again.path, variant=variant) == again
    assert "# the slow one" in again.text


@settings(max_examples=150)
@given(
    owners=st.lists(st.integers(0, 3), min_size=10, max_size=10),
    first=st.integers(0, 1),
    headers=st.lists(
        st.sampled_from(
            ["Cut", "From", "To", "Roll", "Location", "Min", "Max", "Chance", "#", "2"]
        ),
        min_size=1,
        max_size=3,
        unique=True,
    ),
    ratings=st.lists(st.integers(0, 10), min_size=12, max_size=12),
    listed=st.booleans(),
)
def test_whatever_the_sheet(tmp_path_factory, owners, first, headers, ratings, listed):
    text, numbers = io.StringIO(), iter(ratings)
    csv.writer(text).writerow(["d10", "Body part", *headers])
    for row in dict.fromkeys(owners):
        rolls = " & ".join(str(face) for face, each in enumerate(owners, first) if each == row)
        csv.writer(text).writerow([rolls, f"part {row % 3}", *(next(numbers) for _ in headers)])
    folder = tmp_path_factory.mktemp("sheet")
    (folder / "a.csv").write_text(text.getvalue())
    tables = f"tables = {headers}" if listed else ""
    (folder / "design.toml").write_text(
        f"format=1\n[classified]\nsheet='a.csv'\nrules.die=10\n{tables}"
    )
    try:
        design = sim.load(folder)
    except sim.InputError:
        return
    assert sim.load(sim.save(design, folder / "out")) == design


@pytest.mark.parametrize(("section", "has_hero"), [("", False), ("[hero]", True)])
def test_an_override_neither_adds_hero_to_a_design_nor_takes_it_away(tmp_path, section, has_hero):
    (tmp_path / "design.toml").write_text(f"format = 1\n{section}")
    design = sim.load(tmp_path, set="stunned_dcv=half")
    again = sim.load(sim.save(design, tmp_path / "out"))
    assert again == design and sim.audit(again).empty != has_hero


def test_a_tuned_design_keeps_its_verdicts_and_its_scattered_row(alley, monkeypatch, capsys):
    monkeypatch.chdir(alley.path.parent)
    assert sim.check(alley)["passed"].tolist() == [False, False]
    assert sim.tune(sim.load(sim.save(alley, "copy"))).steps == 1  # the head, from 7 to 6
    assert run(["tune", "--set", "stun_multiplier=1d6-1", "-o", "t"]) == 0
    assert run(["check", "-d", "t"]) == 0 and "2 of 2 goals met" in capsys.readouterr().out
    assert '[hero.overrides]\nstun_multiplier = "1d6-1"' in sim.load("t").text


def test_the_cells_to_change_say_what_they_assume(alley, monkeypatch, capsys):
    monkeypatch.chdir(alley.path.parent)
    assert run(["tune", "--variant", "gritty", "--set", "legs.crush=1", "-o", "t"]) == 0
    assert "First make the changes of --variant and --set" in capsys.readouterr().out


def test_a_copy_that_would_not_open_is_refused(write_design, tmp_path):
    path = write_design(("Ox.dc = 12", "Ox.rpd = 15"), text=TEXT, sheet=SHEET)
    with pytest.raises(sim.InputError, match=r'save the variant "gritty": Ox\.rpd is part'):
        sim.save(sim.load(path, set="Ox.pd=9"), tmp_path / "out")
