"""Simpler rules: the search, what is said of a fit, and the design that is written."""

import pickle
import random
import re
from itertools import combinations, product

import openpyxl
import pytest

import sim
from sim.balance.simpler import fitting, kinds, simpler, words
from sim.bench.page.simplifying import simplified
from sim.bench.work.workspace import Workspace
from sim.cli import run
from tests.balance.audit.making import classified, goal, hero, write

TWO = ("cut", "burn")
ROWS = [("head", 1, 8, 6), ("body", 3, 5, 5), ("leg", 2, 2, 3)]
WEAPONS = {"a": ("cut", 2), "b": ("cut", 4), "c": ("burn", 3), "d": ("burn", 7)}


@pytest.fixture(scope="module")
def starters(starter):
    return simpler(starter)


def hits(design, cool):
    """The degree of each weapon, roll and Toughness, worked by Python itself."""
    part, rules = design.classified, design.classified.rules
    edges = [x if isinstance(x, str) else f"{x} * toughness" for x in rules.thresholds]
    for weapon, row, toughness in product(part.weapons, part.locations.rows, part.toughness):
        rating = row.ratings[part.locations.tables.index(weapon.table)]
        df = max(weapon.df - cool // rules.cool_per_df, min(weapon.df, rules.min_df))
        values = {"rating": rating, "df": df, "armor": 0, "toughness": toughness}
        damage = eval(rules.damage, values)
        yield from [sum(damage > eval(edge, values) for edge in edges)] * row.faces


def changed(old, new, cools=(0,)):
    pairs = [pair for x in cools for pair in zip(hits(old, x), hits(new, x), strict=True)]
    return sum(was != now for was, now in pairs) / len(pairs)


def test_the_starters_fits_are_as_close_as_a_plain_descents(starter, starters):
    frame = starters.frame()
    assert frame["kind"].tolist() == ["one-table", "add", "one-table+add"]
    assert (frame["changed"].round(4) <= [0.0655, 0.0701, 0.1067]).all()
    assert not frame["proven"].any()
    for name, it in starters.candidates.items():
        assert it.changed == pytest.approx(changed(starter, it.design))
        assert "best fit found" in starters.headline(name)
        numbers = [x for table in it.design.ratings.values() for x in table.values()]
        assert {*numbers, *it.design.weapons.values()} <= {*range(21)}
        assert all(table["shoulder"] == table["arm"] for table in it.design.ratings.values())


def test_the_starters_goals_and_scenes_are_those_of_check_and_scene(starter, starters):
    it, row = starters.candidates["one-table+add"], starters.frame().iloc[2]
    old, new = (sim.check(x).set_index("goal")["passed"] for x in (starter, it.design))
    [unjudged] = old.index.difference(new.index)
    assert unjudged.startswith("Blades and bullets") and row["goals_unjudged"] == unjudged
    assert row["goals_lost"] == "; ".join(x for x in new.index if old[x] and not new[x]) != ""
    assert it.with_cool == pytest.approx(changed(starter, it.design, range(1, 5)))
    odds = [sim.classified.scene(x, trials=10_000)["p_win_a"] for x in (starter, it.design)]
    assert row["scene_shift"] == pytest.approx(max(odds[1] - odds[0], key=abs))


def test_a_rescaled_table_comes_with_one_on_the_designs_own_scale(starter, starters):
    *_, line = words.account(starter, starters.candidates["one-table"])
    typed = re.findall(r"(\w+) (\d+)[,.] ", line.partition(" That ")[0] + " ")
    edits = {f"{place}.{table}": int(x) for place, x in typed for table in starter.ratings}
    own = sim.load(starter.path, set=edits)
    assert len(typed) == 12 and round(changed(starter, own), 4) == 0.0655
    assert f"That changes {changed(starter, own):.1%} of hits" in line
    old, new = (sim.check(x)["passed"] for x in (starter, own))
    odds = [sim.classified.scene(x, trials=10_000)["p_win_a"] for x in (starter, own)]
    assert f"loses {sum(old & ~new)} goal" in line
    assert line.endswith(f"by {100 * max(abs(odds[1] - odds[0])):.2g} points.")
    assert not starters.candidates["add"].own_scale


def every_candidate(kind, rows, weapons, old_multiples, toughnesses, numbers):
    """The fewest hits changed, by trying them all."""
    adds, columns = "add" in kind, 1 if "one-table" in kind else 2
    options = range(-max(toughnesses) - 2, 9) if adds else range(1, 8)
    fewest = float("inf")
    for edges in combinations(options, len(old_multiples)):
        misses = {
            (row, name, rating, df): row[1]
            * sum(
                sum(rating + df > t + k if adds else rating * df > t * k for k in edges)
                != sum(row[2 + TWO.index(table)] * old > t * k for k in old_multiples)
                for t in toughnesses
            )
            for row, (name, (table, old)) in product(rows, weapons.items())
            for rating, df in product(numbers, numbers)
        }
        places = [
            (row, name, place * columns + TWO.index(table) % columns, number)
            for place, row in enumerate(rows)
            for number, (name, (table, _)) in enumerate(weapons.items())
        ]
        for ratings in product(numbers, repeat=len(rows) * columns):
            for dfs in product(numbers, repeat=len(weapons)):
                total = sum(misses[row, name, ratings[x], dfs[y]] for row, name, x, y in places)
                fewest = min(fewest, total)
    return fewest / (sum(row[1] for row in rows) * len(weapons) * len(toughnesses))


@pytest.mark.parametrize(("seed", "kind"), [*enumerate(["one-table", "add", "one-table+add"] * 2)])
def test_the_search_is_as_good_as_trying_every_candidate(tmp_path, monkeypatch, seed, kind):
    monkeypatch.setattr(fitting, "NUMBERS", numbers := range(3 if kind == "add" else 4))
    rng, multiples = random.Random(seed), [1, 3][: 1 + seed // 3]
    rows = [(name, rng.randint(1, 5), *rng.sample(range(1, 7), 2)) for name in "xy"]
    weapons = {"a": ("cut", 1), "b": ("cut", rng.randint(2, 3)), "c": ("burn", rng.randint(1, 3))}
    design = classified(tmp_path, rows, TWO, weapons, "2-5", rules=f"thresholds = {multiples}")
    [found] = sim.simplify(design, kind=kind)["changed"]
    assert found == pytest.approx(
        every_candidate(kind, rows, weapons, multiples, range(2, 6), numbers)
    )


def test_of_equal_fits_it_takes_more_goals_and_then_smaller_numbers(tmp_path):
    def fitted(more=""):
        weapons, rules = {"a": ("cut", 2)}, "thresholds = [1]"
        design = classified(
            tmp_path, [("arm", 1, 4)], ["cut"], weapons, "3", rules=rules, more=more
        )
        result = simpler(design, "add")
        assert result.frame()["proven"].all() and not result.frame()["goals_lost"].any()
        return result.candidates["add"].design

    # 4 is the least that is over Toughness 3, and 6 the least that is over 5.
    assert (fitted().weapons, fitted().ratings) == ({"a": 4}, {"cut": {"arm": 0}})
    kept = fitted(goal("Hurts", weapon="a", toughness=5, metric="p_1di", min=1))
    assert kept.weapons["a"] + kept.ratings["cut"]["arm"] == 6
    assert kept.classified.rules.thresholds == ("toughness",)


def test_a_sum_in_disguise_is_found_and_an_aimed_row_gets_its_rating(tmp_path):
    sheet = "Roll,Location,Cut\n1,a,0\n2,b,2\n3-4,c,5\n-,eye,7\n"
    text = '[classified]\nsheet = "sheet.csv"\nrules.die = 4\nrules.damage = "2 * (rating + df)"\n'
    text += 'rules.thresholds = [2, "2 * toughness + 12", "2 * toughness + 18"]\n'
    text += "".join(f'weapons.w{df} = {{ table = "cut", df = {df} }}\n' for df in (3, 6, 8, 11))
    design = sim.load(write(tmp_path, text, sheet))
    result = simpler(design)
    it = result.candidates["add"]
    assert (it.design.ratings, it.design.weapons) == (design.ratings, design.weapons)
    assert next(words.account(design, it)) == (
        "Add the location's rating to the weapon's DF: over Toughness is a 1DI, over Toughness + 6 "
        "is a 2DI and over Toughness + 9 is a 3DI. A player no longer multiplies."
    )
    assert [*map(result.headline, result.found)] == [
        "The design already has one table.",
        "No hit changes degree.",
        "For this design it is the same as add.",
    ]


def test_a_formula_is_kept_and_never_given_numbers_that_it_has_no_answer_for(tmp_path):
    rules = 'damage = "rating * df + 12 / (rating - 4) + 6 / df"\nmin_df = 1'
    design = classified(tmp_path, ROWS, TWO, WEAPONS, rules=rules)
    new = simpler(design, "one-table").candidates["one-table"].design
    assert new.classified.rules.damage == design.classified.rules.damage
    assert 4 not in new.ratings["cut"].values() and 0 not in new.weapons.values()


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        ("rating * df / toughness", "rating × DF / Toughness, and round down"),
        ("1.5 * rating * df", "1.5 × rating × DF, and round down"),
        ("rating * weapon_df - cool", "rating × DF before Cool − Cool spent"),
    ],
)
def test_the_rulebooks_sentence_says_where_damage_is_rounded(tmp_path, damage, said):
    design = classified(tmp_path, ROWS, TWO, WEAPONS, rules=f'damage = "{damage}"')
    assert f"work out {said}: over Toughness is a 1DI" in kinds.rule_words(design.classified)


def test_a_scene_that_does_not_move_is_said_to_stay(tmp_path):
    more = '[classified.characters.A]\ntoughness = 3\nskill = 9\nweapon = "a"\n'
    more += '[[scenes]]\nname = "Duel"\na = "A"\nb = "A"\n'
    design = classified(tmp_path, [("arm", 1, 9)], ["cut"], {"a": ("cut", 2)}, "3", more=more)
    *_, line = words.account(design, simpler(design, "add").candidates["add"])
    assert re.fullmatch(r"Duel: the chance that A beats A stays at [\d.]+%\.", line)


def test_cools_price_is_fitted_where_it_keeps_a_goal(tmp_path):
    # 4 is over Toughness 3, and 1 Cool makes it less. A sum needs that Cool to buy a point of DF.
    rules = 'thresholds = [1]\ndamage = "rating * weapon_df - 3 * cool"\ncool_per_df = 2'
    for more, price in (("", 2), (goal("Shrugs", weapon="a", cool=1, metric="p_0di", min=1), 1)):
        weapons = {"a": ("cut", 2)}
        design = classified(tmp_path, [("arm", 1, 2)], ["cut"], weapons, "3", "0", rules, more)
        row = sim.simplify(design, kind="add").iloc[0]
        assert (row["cool_per_df"], row["goals_lost"]) == (price, "")


def test_the_written_design_has_one_column_and_nothing_in_the_old_numbers(tmp_path, capsys):
    book = openpyxl.Workbook()
    for row in [("Weapon", "Table", "DF", "Min", "Max"), ("e", "Burn", 5, 4, 7)]:
        book.active.append(row)
    more = '[variants.x]\nhead.cut = 9\n[variants.y]\nties = "upper"\n'
    more += goal("By table", table="cut", metric="p_0di", max=1)
    more += goal("Damage", weapon="a", metric="mean_damage", max=99)
    more += goal("Kept", weapon="a", metric="p_0di", max=1)
    path = classified(tmp_path, ROWS, TWO, WEAPONS, more=more).path
    book.save(path.with_name("w.xlsx"))
    text = path.read_text().replace("[classified]", '[classified]\nweapons_sheet = "w.xlsx"')
    path.write_text(text)
    command = ["simplify", "-d", str(path), "--kind", "one-table+add", "-o", str(tmp_path / "new")]
    assert run(command) == 0
    said, old, new = capsys.readouterr().out, sim.load(path), sim.load(tmp_path / "new")
    assert path.read_text() == text
    assert pickle.loads(pickle.dumps(old)) == old  # as the bench sends it to be fitted
    assert f"one-table+add: {changed(old, new):.1%} of hits" in said
    assert list(new.ratings) == ["rating"]
    assert [[x.name for x in each] for each in (new.goals, new.variants)] == [["Kept"], ["y"]]
    assert 'goal "By table" is about DFs' in said and '# name = "By table"' in new.text
    df = new.weapons["e"]
    assert new.classified.weapon("e").df_range == (df - 1, df + 2)
    assert sim.simplify(new)["rule"].str.startswith("The design already").all()
    assert run(command) == 2 and not sim.compare(old, new).edits.empty


def test_effects_for_one_table_keep_their_columns_and_the_bench_applies_them(tmp_path):
    path = sim.init(tmp_path)
    workspace = Workspace(path)
    old = workspace.draft.whole_design()
    new = simpler(old, "one-table+add", tmp_path / "new").candidates["one-table+add"].design
    workspace.make(simplified(workspace.draft, new, "Simpler"))
    for each in (workspace.draft.design, sim.load(tmp_path / "new")):
        assert each == new and each.ratings["blunt"] == each.ratings["lethal"]
        assert each.classified.sheet_effects.rows == old.classified.sheet_effects.rows
    workspace.undo()
    assert workspace.draft.design == old


def test_refusals_say_what_is_needed(tmp_path, starter):
    for design, keywords, needed in [
        (hero(tmp_path), {}, r"it needs \[classified\]"),
        (classified(tmp_path, ROWS, TWO), {}, r"under \[classified.weapons\]"),
        (starter, {"kind": "sum"}, "one-table"),
        (starter, {"output": tmp_path / "new"}, "give one kind"),
    ]:
        with pytest.raises(sim.InputError, match=needed):
            sim.simplify(design, **keywords)


def test_it_shows_progress_and_can_be_cancelled(starter):
    listener = sim.Listener(progress=lambda _, share: 0.25 < share < 0.5 and listener.cancel())
    with pytest.raises(sim.Cancelled):
        listener.run(sim.simplify, starter)
