import pytest

import sim
from sim.bench.work import naming
from sim.cli import run
from tests.bench.cellar import Work
from tests.searches.tiny import ANN, BOB, RAT, tiny, wins

STRONG = {"skill": 20, "toughness": 5}
RISK = '[classified.risks]\n"{}" = {{ metric = "{}", {} }}\n'


def encounters(design, **asked):
    return sim.classified.encounters(design, workers=1, **asked)


def test_counts_are_those_of_arithmetic(tmp_path):
    design = tiny(tmp_path, **{f"Ann.{key}": value for key, value in STRONG.items()})
    frame = encounters(design, b="Bob,Rat")
    assert frame["risk"].tolist() == ["easy", "fair", "hard"] * 2
    for it in frame.itertuples():
        # Alone, and with hardly a draw, Ann is down if she doesn't win.
        least, enemy = {"easy": 0.9, "fair": 0.8, "hard": 0.5}[it.risk], {"Bob": BOB, "Rat": RAT}
        met = [n for n in range(1, 16) if wins(ANN | STRONG, enemy[it.b], n) >= least]
        assert it.count == max(met) and not it.or_more
    assert frame["trials"].min() == 2_000 < frame["trials"].max()


def test_none_the_limit_and_doubt(tmp_path, capsys):
    exactly = f"min = {wins(ANN, BOB, 2)}"
    design = tiny(tmp_path, RISK.format("Enemy", "p_win_a", exactly), **{"Rat.weapon": "straw"})
    [near] = encounters(design, b="Bob", trials=10_000).itertuples()
    assert near.in_doubt and near.count in (1, 2) and near.trials == 10_000
    [none] = encounters(design, a="Rat", b="Ann").itertuples()
    assert (none.count, none.in_doubt, none.next) == (0, False, 0)
    harmless = ["--set", "Rat.weapon=straw", "--a", "3 Ann", "--b", "Rat", "--trials", "100"]
    assert run(["encounters", "classified", "-d", str(tmp_path), *harmless]) == 0
    assert "Rat    40 or more" in capsys.readouterr().out


def test_a_figure_that_rises_and_falls_is_tried_count_by_count(tmp_path):
    # With more Bobs, Ann first drops more of them, and then falls too soon to.
    def dropped(count):
        hit, missed, reached, total = 0.5, 0.9, 1, 0
        for n in range(count, 0, -1):
            reached *= hit / (1 - (1 - hit) * missed**n)
            total, reached = total + reached, reached * missed ** (n - 1)
        return total

    means = [dropped(n) for n in range(1, 41)]
    bound = (means[1] + means[2]) / 2
    assert means[2] > bound > max(means[1], means[-1])
    design = tiny(
        tmp_path, RISK.format("few", "mean_down_b", f"max = {bound}"), **{"Ann.skill": 20}
    )
    assert encounters(design, b="Bob")["count"].tolist() == [2]


def test_a_risk_that_one_enemy_is_too_few_for(tmp_path, capsys):
    chances = [wins(ANN, RAT, n) for n in range(1, 6)]
    high, low = ((chances[n] + chances[n + 1]) / 2 for n in (1, 3))
    between = RISK.format("even", "p_win_a", f"min = {low}, max = {high}")
    design = tiny(tmp_path, between)
    assert encounters(design, b="Rat", trials=4_000)["count"].tolist() == [4]
    tiny(tmp_path, RISK.format("even", "p_win_a", f"min = {high}, max = {high + 0.001}"))
    assert run(["encounters", "classified", "-d", str(tmp_path), "--b", "Rat"]) == 0
    assert "0: no number of them fits." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("metric", "bounds", "words"),
    [
        ("p_ko", "min = 0.5", 'risks.x.metric: unknown metric "p_ko"'),
        ("p_win_a", "min = 80", 'risks.x.min: .*write "80%"'),
        ("p_win_a", "min = 0.8, max = 0.5", "is above max"),
        ("p_win_a", "most = 1", "has no bound"),
    ],
)
def test_a_faulty_risk(tmp_path, metric, bounds, words):
    with pytest.raises(sim.InputError, match=words):
        tiny(tmp_path, RISK.format("x", metric, bounds))


def test_costs_and_risks_are_saved_compared_and_follow_a_name(tmp_path):
    more = "[classified.costs]\nskill = 0.5  # cheap\nweapon = { axe = 5, straw = 1 }\n"
    design = tiny(tmp_path, more + RISK.format("grim", "p_win_a", 'min = "20%"'))
    saved = sim.save(design.with_df("axe", 3), tmp_path / "copy")
    assert more in saved.read_text("utf-8")
    assert sim.load(saved).classified.risks == design.classified.risks
    work = Work(tmp_path / "design.toml")
    work.make(naming.renamed(work.draft, ("classified", "weapons", "axe"), "big.axe").change)
    work.make(naming.removed(work.draft, ("classified", "weapons", "straw")).change)
    assert [(it.name, it.points) for it in work.design.classified.costs] == [
        ("", 0.5),
        ("big.axe", 5),
    ]
    edits = sim.compare(design, tiny(tmp_path, more.replace("0.5", "2"))).edits["edit"].tolist()
    assert edits == ["skill: points 0.5 → 2", "grim: risk removed (metric p_win_a, min 0.2)"]
