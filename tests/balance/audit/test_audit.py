"""The audit as a whole."""

import random
import re
import tomllib

import pytest

import sim
from sim.balance.audit import audit
from sim.balance.audit.findings import Finding, ranked
from tests.balance.audit.making import audited, classified, hero, write

COLUMNS = ["rank", "system", "kind", "finding", "size"]


@pytest.fixture(scope="module")
def everything():
    return audited(sim.load(), all=True)


def test_the_top_ten_are_the_first_of_all(everything):
    top = audit()
    assert list(top) == COLUMNS
    assert list(top["rank"]) == list(range(1, 11))
    assert top.equals(everything.head(10))
    assert top.attrs["findings"] == everything.attrs["findings"] == len(everything) > 10


def test_the_starters_top_ten_are_varied(everything):
    kinds = everything.head(10)["kind"].value_counts()
    assert set(everything.head(15)["kind"]) == set(everything["kind"])
    assert everything["kind"].nunique() == 11
    assert len(kinds) >= 8
    assert kinds.max() <= 3
    assert everything["kind"].head(2).tolist() == ["harmless weapon", "beaten weapon"]


def test_each_finding_is_one_sentence(everything):
    assert everything["finding"].is_unique
    for text in everything["finding"]:
        assert re.fullmatch(r"[A-Z].*\d.*\.", text)
        assert ". " not in text


def test_the_numbers_in_sentences_are_a_sweeps(everything):
    cell = r"\((\w+) DF (\d)\) against Toughness (\d)(?: wearing (\w+))?(?: with (\d) Cool spent)?"
    shift = r", the chance of a (\d)DI( or worse)? would go from ([\d.]+)% to ([\d.]+)%"
    matches = [m for text in everything["finding"] if (m := re.search(cell + shift, text))]
    assert len(matches) == 5
    for match in matches:
        table, df, toughness, armor, cool, degree, plus, *said = match.groups()
        cell = {"table": table, "df": df, "toughness": toughness, "armor": armor, "cool": cool or 0}
        changed = tomllib.loads(re.search(r"\((\w+ = .*?)\), the", match.string)[1])
        for settings, chance in zip((None, changed), said, strict=True):
            row = sim.classified.sweep(**cell, set=settings, exact=True)
            assert 100 * row[f"p_{degree}di{'_plus' * bool(plus)}"].item() == pytest.approx(
                float(chance)
            )


def test_later_findings_of_a_kind_count_for_less():
    weights = {"a": 0.9, "b": 0.8, "c": 0.6}
    findings = [Finding("cliff", name, 0, weight) for name, weight in weights.items()]
    findings += [Finding("tables", "d", 0, 0.5), Finding("inversion", "e", 0, 0.3)]
    assert [finding.sentence for finding in ranked(findings)] == list("adbec")


def test_only_the_designs_own_systems_are_audited(tmp_path):
    assert set(audit(hero(tmp_path), all=True)["system"]) == {"hero"}
    assert set(audit(classified(tmp_path, [("arm", 1, 3)]), all=True)["system"]) == {"classified"}
    nothing = audit(write(tmp_path, ""))
    assert nothing.empty
    assert list(nothing) == COLUMNS
    assert nothing.attrs["findings"] == 0


def test_extreme_weapons_and_ratings(tmp_path):
    weapons = {"feather": ("blunt", 0), "comet": ("lethal", 10_000)}
    rows = [("air", 19, 0, 0), ("core", 1, 10_000, 9_999)]
    design = classified(tmp_path, rows, ("blunt", "lethal"), weapons, toughness="1,10000")
    [text] = audit(design, all=True).query("kind == 'tables'")["finding"]
    assert "would change 0% of results" in text


def test_a_long_sheet_gives_short_sentences(tmp_path):
    rng, tables = random.Random(0), ("cut", "burn", "crush")
    rows = [(f"spot {n}", 1, *(rng.randint(1, 6) for _ in tables)) for n in range(2_000)]
    weapons = {f"w{n}": (tables[n % 3], 1 + n % 11) for n in range(40)}
    frame = audit(classified(tmp_path, rows, tables, weapons), all=True)
    assert len(frame) < 400
    assert frame["finding"].str.len().max() < 800


def test_bad_input_is_refused():
    with pytest.raises(sim.InputError, match="min_df"):
        audit(set="min_dff=0")
    with pytest.raises(sim.InputError, match="design"):
        audit(5)
