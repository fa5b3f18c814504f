"""The keys and values of a design file."""

import pytest

import sim
from tests.advice.following import cases, follow, refusal
from tests.design.alley import SHEET, STATS, TEXT

MEANT = r'did you mean "(.*?)"\?'
GOAL = TEXT + '[[goals]]\nname = "New"\n'
WOUND = GOAL + 'metric = "p_3di"\nmax = 1\n'
KNOCKOUT = GOAL + 'system = "hero"\nmetric = "p_ko"\nmax = 1\n'


def alley_with(old, new):
    assert old in TEXT
    return TEXT.replace(old, new, 1)


def tuned(line):
    return f"{TEXT}[classified.tune]\n{line}"


@cases(
    (alley_with("toughness", "«toughnes»"), MEANT),
    (alley_with("df_range", "«df-range»"), MEANT),
    (alley_with("pipe.df", "«pip».df"), MEANT),
    (alley_with("rpd = 8", "«end» = 8"), r'unknown key "end"; expected .* (red),'),
    (alley_with("rpd = 8", "rpd = «16»"), r"can't be above (\d+)"),
    (alley_with("rec = 8", "«»"), r"\.(rec): is missing; expected a whole number", r"\1 = 8"),
    (alley_with('attack = "10d6"', "«»"), r"(attack): is missing.* such as (.*)", r"\1 = \2"),
    (alley_with("format = 1", "«»"), "expected (.*) as the first line"),
    (alley_with('sheet = "locations.csv"', "«»"), r"(sheet): .* such as (.*)", r"\1 = \2"),
    (alley_with('table = "pierce",', "«»"), "expected a column of the sheet", 'table = "Crush",'),
    (alley_with("df = 5", 'df = 5, df_range = «"4-8:2"»'), 'such as (".*?")'),
    (alley_with("rules.die", "tables = «3»\nrules.die"), "a list of the", '["crush", "pierce"]'),
    (alley_with("rules.die", "rules.ties = «['upper']»\nrules.die"), r"as in (\[.*?\])"),
    (alley_with("[1, 2, 4]", "«[4, 2, 1]»"), r"must rise, as (.*) does"),
    (alley_with("variants.gritty", "variants.«base»"), "pick another name", "plain"),
    (alley_with("pipe.df = 4", 'pipe.df = 4\n«"pipe.df" = 5»'), "is given twice", ""),
    (alley_with('".45"', "«PIPE»"), "is already there", "wrench"),
    (alley_with('".45"', '«" "»'), "can't be empty", "wrench"),
    ("name = «7»\n" + TEXT, r"expected text in quotes, not (.*)", r'"\1"'),
    ("format = 1\nhero = «3»", "expected a table of keys and values", '{ edition = "5e" }'),
    (tuned('together = «["head", "legs"]»'), r"as in \[\[", '[["head", "legs"]]'),
    (tuned('together = [["head"«»]]'), "two or more names", ', "legs"'),
    (WOUND.replace("New", "«Heads are no worse than a 2DI»"), "earlier goal has this name", "New"),
    (WOUND.replace('name = "New"', "«»"), "what the goal means, in quotes", 'name = "New"'),
    (WOUND.replace("New", "« »"), "name: can't be empty", "New"),
    (WOUND.replace("max = 1", "min = 0.5\nmax = «0.1»"), "min: is above max", "0.9"),
    (alley_with(", df = 5", "«»"), r"(df): is missing; expected a whole number", r", \1 = 5"),
    (WOUND + "«cool_pool = 3»", "cool_pool: is not for a classified sweep goal; leave it out", ""),
    (KNOCKOUT + "«Within = 3»", "within: is not for a hero sweep goal; leave it out", ""),
    (WOUND + "«defense = 3»", "defense: is not for a classified sweep goal; leave it out", ""),
    (GOAL + 'metric = "p_down"\nmax = 1\nwithin = 3\n«»', 'needs (question = ".*?")'),
    (GOAL + 'metric = "p_down"\nmax = 1\n«»', 'needs (question = ".*?")'),
    (WOUND + 'versus = { df = «"2-3"» }', "versus.df: expected one value", "2"),
    (WOUND + 'weapon = "pipe"\nversus = { «df = 2» }', "name another (weapon)", r'\1 = ".45"'),
    (WOUND + "versus = «{}»", r"as in \{ (weapon) = ", r'{ \1 = "pipe" }'),
    (
        KNOCKOUT + "resistant = «[0, 8]»\ndefense = [5, 9]\nversus = { defense = 8 }",
        "no partner; give one cell's worth",
        "0",
    ),
    (KNOCKOUT + "«defence» = 3", MEANT),
    (WOUND + "«defence» = 3", r'"defence"; expected .* (df),'),
    (WOUND + 'location = "«Hand»"', r'"Hand"; expected (\w+),'),
    (WOUND + 'weapon = "pipe"\n«df = 2»', "takes the place of df; give one or the other", ""),
    (WOUND + "min = «-5»", r"from (\d) to 1 \(0% to 100%\), not -5 \("),
    (WOUND + 'versus = "head"\nmin = «-5»', 'write (".*?")'),
    (GOAL + 'metric = "p_ko"\nmax = 1\ndefense = 3\n«»', 'it needs (system = ".*?")'),
    (GOAL + "max = 1\n«»", r'(metric): .* such as (".*?")', r"\1 = \2"),
    (GOAL + 'metric = "p_3di"\n«»', r"has no bound; give (\w+)", r"\1 = 0"),
    (GOAL + 'metric = "p_3di"\nmax = «60»', 'write (".*?")'),
    (GOAL + 'metric = "p_3di"\nmax = «"half"»', 'such as .* or (".*?")'),
    (GOAL + 'metric = "mean_damage"\nmax = «"5%"»', "not a chance; give a plain number", "5"),
    (GOAL + 'metric = "mean_damage"\nmax = «"few"»', "not a chance; give a plain number", "5"),
    (TEXT.split("[[")[0] + '«[goals]»\nname = "x"\nmetric = "p_3di"\nmax = 1', r"own (\S+) line"),
    (
        'format = 1\n«»\n[[goals]]\nname = "x"\nmetric = "p_3di"\nmax = 1',
        r"has no (\S+) section",
        r'\1\nsheet = "locations.csv"\nrules.die = 20',
    ),
)
def test_the_advice_is_read(load, case):
    assert isinstance(follow(load, *case), sim.Design)


def test_a_key_that_is_there_already_is_not_suggested(load):
    assert "did you mean" not in refusal(load, alley_with("stun = 35", "stun = 35\nstn = 3"))


def test_a_switch_of_a_game_that_the_design_lacks_is_not_suggested(load):
    assert "min_df" not in refusal(load("format = 1").with_value, "min_d", 0)


def test_an_edition_goes_under_hero(load):
    def check(text):
        return sim.check(load(text), set=None if text != TEXT else "edition=6e")

    advice = r"(\w+) goes under (\S+) in the design, and .* takes --edition"
    assert len(follow(check, TEXT + "«»", advice, r'\2\n\1 = "6e"')) == 2


def test_a_duel_needs_two_characters(load):
    def fight(text):
        return sim.hero.fight(load(text), trials=10)

    stats = f'\nattack = "9d6"\nstun = 30\ndex = 9\n{STATS}\n'
    text = f"format = 1\n[hero.characters.Ox]{stats}«»"
    assert len(follow(fight, text, r"add each as (\S+)", r"\1" + stats)) == 1


def test_a_path_that_could_mean_two_things(write_design):
    text = TEXT.split("[[goals]]")[0].replace("crush", "stun")
    sheet = SHEET.replace("Crush", "Stun").replace("Legs", "Ox")
    design = sim.load(write_design(text=text, sheet=sheet))
    edited = follow(lambda path: design.with_value(path, 9), "«Ox.stun»", r"write (\S+) or")
    assert edited.ratings["stun"]["ox"] == 9


def test_a_location_whose_rows_differ(write_design):
    text = (
        TEXT.split("[variants")[0]
        + '[[goals]]\nname = "x"\nlocation = "torso"\nmetric = "p_3di"\nmax = 1'
    )
    design = sim.load(write_design(text=text, sheet=SHEET.replace("Legs", "Torso")))

    def explain(roll):
        where = {"roll": roll} if roll else {"location": "torso"}
        return sim.classified.explain(design, weapon="pipe", toughness=3, **where)

    assert follow(explain, "«»", r"give a roll, such as (\d+)")["location"] == "torso"
    tuning = follow(lambda it: sim.tune(design, vary=it), "df«,ranges»", "leave ranges out", "")
    assert tuning.status in ("optimal", "impossible")


def test_a_resistant_defense_is_lowered_first(alley):
    assert "Ox.rpd is part of pd" in (said := refusal(alley.with_value, "Ox.pd", 7))
    assert said.endswith("can't be above 7; it is 8, so lower it first")
    assert alley.with_value("Ox.rpd", 7).with_value("Ox.pd", 7).hero.character("Ox").pd == 7


def test_a_variant_is_given_once(alley):
    loaded = sim.load(alley.path, variant="gritty")
    for keywords in ({"variant": "gritty"}, {"sheet": alley.path.with_name("locations.csv")}):
        assert "load it without, and give the variant here" in refusal(
            sim.check, loaded, **keywords
        )
        assert len(sim.check(alley, **keywords | {"variant": "gritty"})) == 2


@pytest.mark.parametrize(
    ("method", "names", "keyword"),
    [("with_df", [".45"], "df"), ("with_rating", ["arm, l.", "crush"], "rating")],
)
def test_a_with_method_names_its_own_keyword_once(alley, method, names, keyword):
    said = refusal(getattr(alley, method), *names, -1)
    assert said == f"{keyword}: must be at least 0, not -1"
