import io
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import sim
from tests.balance.audit.making import audited

PISTOL = "sweep classified --weapon pistol --toughness 5 --cool 0 --exact"
PLOTTED = [
    "sweep classified --cool 0,2",
    "sweep classified --weapon club,pistol --location head,hand --toughness 5",
    "sweep classified --table blunt --df 1-300 --toughness 5 --cool 0",
    "sweep hero --attack 12d6,4d6K,2d6+1 --resistant 0,5,50%",
    "sweep hero --defense 20",
    "sweep hero --attack 12d6 --defense 20 --con 1-40",
    "sweep hero --dc 12 --target Brick,Acrobat --edition classic,6e",
    "survive classified --weapon pistol --toughness 5 --policy steady,clutch --trials 500",
    "survive hero --dc 2,12 --defense 20 --hit-chance 50%,1 --exact",
    "fight --trials 500",
    "fight --a Brick --b Brick --trials 500",
    "check",
    "sweep hero --attack 4d6K --across min_stun_multiplier=0-2",
    "sweep hero --attack 4d6K --defense 9 --resistant 9 --across stun_multiplier=all",
    "sweep classified --weapon club --across club.df=1-50 --across ties=all --cool 0 --variant all",
    "survive hero --dc 9 --target Brick --across Brick.pd=20-40 --exact",
    "survive hero --attack 9d6 --target Brick --within 9 --hit-chance 10%,50%,90% --exact",
    "fight Brick Blaster --across Brick.dc=10-14 --trials 500",
    "fight --across stunned_dcv=all --trials 500",
]


def test_a_table_is_rounded_and_notices_stay_off_standard_output(hitlab):
    code, out, err = hitlab(PISTOL)
    assert code == 0 and "built-in starter" in err and "starter" not in out
    assert ["0%", "7.0%", "44.0%", "49.0%"] in [line.split()[:4] for line in out.splitlines()]


@pytest.mark.parametrize(
    "command",
    [
        *PLOTTED,
        "sweep hero --edition classic,5e",
        "audit --all",
        "tune",
        "fight Brick Acrobat --trace",
    ],
)
def test_tables_fit_100_columns(hitlab, command):
    lines = hitlab(command).out.splitlines()
    assert len(lines) > 3 and max(map(len, lines)) <= 100


def numbers(texts):
    """With Python's own float, since pandas' parser can be off in the last digit."""
    return texts if texts.name in ("edition", "attack", "kind", "method") else texts.map(float)


def test_csv_json_and_xlsx_hold_the_functions_figures(hitlab):
    frame = sim.hero.sweep(attack="4d6K,2.5d6", trials=1000, seed=7)
    command = "sweep hero --attack 4d6K --attack 2½d6 --trials 1_000 --seed 7"
    printed = hitlab(command, "--format", "csv").out
    for kind in ("csv", "json", "xlsx"):
        assert hitlab(command, "-o", f"out.{kind}")[:2] == (0, "")
    assert Path("out.csv").read_text() == printed
    assert Path("out.json").read_text() == hitlab(command, "--format", "json").out
    for read, tolerance in (
        (pd.read_csv(io.StringIO(printed), dtype=str).apply(numbers), 0),
        (pd.DataFrame(json.loads(Path("out.json").read_text())), 0),
        (pd.read_excel("out.xlsx"), 1e-15),
    ):
        expected = frame.astype({"dc": float})
        pd.testing.assert_frame_equal(read, expected, check_dtype=False, rtol=tolerance, atol=0)


def test_a_workbook_has_a_frozen_header_and_percentages(hitlab):
    hitlab(PISTOL, "-o", "out.xlsx")
    hitlab("check -o goals.xlsx")
    tab = openpyxl.load_workbook("out.xlsx").active
    row = {head.value: cell for head, cell in zip(tab[1], tab[2], strict=True)}
    assert tab.freeze_panes == "A2" and (row["p_3di"].value, row["df"].value) == (0.49, 6)
    assert "%" in row["p_3di"].number_format and "%" not in row["mean_damage"].number_format
    assert "%" in openpyxl.load_workbook("goals.xlsx").active["C6"].number_format


def test_an_infinite_mean_is_inf_in_csv_and_null_in_json(hitlab):
    command = "survive hero --attack 1d6 --defense 10 --resistant 0 --within 1 --format"
    assert ",inf,inf,inf," in hitlab(command, "csv").out
    assert json.loads(hitlab(command, "json").out)[0]["mean_attacks"] is None


@pytest.mark.parametrize("command", PLOTTED)
def test_every_grid_has_a_plot(hitlab, command):
    assert hitlab(command, "-o", "plot.svg").code == (command == "check")
    assert Path("plot.svg").read_text("utf-8").count("<text") > 5


def test_explain_gives_one_object(hitlab):
    hit = json.loads(
        hitlab("explain hero --attack 2d6K --faces 4,5,4 --stun-left -3 --format json").out
    )
    assert (hit["stun_left"], hit["recovery"], hit["turns_to_death"]) == (-30, "minute", None)
    shown = hitlab("explain classified --weapon crowbar --location HAND --toughness 4").out
    assert "4 × 3 = 12, over 1 × 4 but not over 3 × 4: 1DI" in shown


def test_the_designers_loop(hitlab):
    assert hitlab("init").code == 0
    originals = {path: path.read_bytes() for path in Path().iterdir()}
    assert hitlab("init").code == 2
    checked = hitlab("check")
    assert checked.code == 1 and "starter" not in checked.err
    assert "43%, wanted at most 10%\n        club (blunt, DF 2), Toughness 6" in checked.out
    impossible = hitlab("tune --vary ratings --format json -o nothing")
    assert impossible.code == 1 and json.loads(impossible.out)["status"] == "impossible"
    assert not Path("nothing").exists()
    tuned = hitlab("tune -o tuned")
    assert tuned.code == 0 and "club: DF 2 → 3" in tuned.out
    assert hitlab("check -d tuned/design.toml").code == 0
    assert "2 goals flipped" in hitlab("compare design.toml tuned/design.toml").out
    assert hitlab("tune -o tuned").code == hitlab("tune -o .").code == 2
    for name in ("moved.png", "moved.xlsx", "moved.csv", "moved.json") * 2:
        assert hitlab("compare design.toml tuned/design.toml -o", name).code == 0
    assert Path("moved.png").read_bytes().startswith(b"\x89PNG")
    assert all(path.read_bytes() == data for path, data in originals.items())


def test_tune_writes_the_closest_edit_only_when_asked_and_still_fails(hitlab):
    assert hitlab("tune --vary ratings -o closest").code == 1
    assert hitlab("check -d closest").code == 2
    assert hitlab("tune --vary ratings --closest -o closest").code == 1
    assert hitlab("check -d closest").out.count("FAIL") == 1


def test_tune_keeps_what_it_is_told_to(hitlab):
    assert hitlab("tune --keep pairs --keep rank").code == 0
    assert "Leave distinct out of keep" in hitlab("tune --keep all").out


def test_every_command_takes_a_variant(hitlab, alley):
    for command, shown in {
        "check": "Chance of a 3DI: 45%",
        "tune": "takes 3 steps",
        "audit --all": "pipe (crush DF 4)",
        "compare": "pipe: DF 3 → 4",
        "explain classified --weapon pipe --toughness 4 --roll 11": "6 × 4 = 24",
        "survive classified --weapon pipe --within 1 --exact": "variant gritty, pipe (crush, DF 4)",
        "fight Ox --b dr._no --trace": "12d6 rolls",
    }.items():
        words = (word.replace("_", " ") for word in command.split()[1:])
        assert shown in hitlab(command.split()[0], *words, "--variant", "gritty").out


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "command",
    [
        "sweep classified --location head --df 1 --toughness 2",
        "explain classified --weapon club --roll 5 --toughness 2",
        "fight Brick Blaster --trace",
        "audit",
    ],
)
def test_a_result_may_be_written_again(hitlab, command, kind, monkeypatch):
    monkeypatch.setattr(sim, "audit", audited)  # one audit, written four times
    assert [hitlab(command, "-o", f"again.{kind}").code for _ in range(2)] == [0, 0]


def test_no_command_overwrites_a_design_or_a_sheet(hitlab):
    hitlab("init")
    Path("other.csv").write_text("Roll,Area,Cut\n1-10,Head,3\n11-19,Body,2\n")
    Path("rules.md").write_text("| d100 | Location | Cut |\n|--|--|--|\n| 1-100 | Body | 2 |\n")
    Path("link.json").symlink_to("design.toml")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for command in (
        *(f"{PISTOL} -o {name}" for name in ("locations.csv", "other.csv", "link.json")),
        *(f"report -o {name}" for name in ("rules.md", "design.toml")),
    ):
        code, _, err = hitlab(command)
        assert code == 2 and "never overwritten" in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sweep classified --df 8-1", "df: the range"),
        ("sweep hero --defense 1,000", "commas separate"),
        ("sweep hero --resistant 1,000", "commas separate"),
        ("sweep hero --attack 2d8", "not 2d8"),
        ("sweep hero --set stun_multiplier", "PATH=VALUE"),
        ("sweep hero --trials many", "trials"),
        ("sweep hero -o gone/out.csv", "folder gone doesn't exist"),
        ("sweep hero -o out.pdf", "must end in"),
        ("audit -o out.png", "must end in"),
        ("sweep hero --format yaml", "yaml"),
        ("check -d gone.toml", "no such file"),
        ("fight Brick Blastr", 'did you mean "Blaster"'),
        ("tune --vary rating", 'did you mean "ratings"'),
        ("sweep gurps", "gurps"),
        ("compare", "two design files, or else --variant"),
        ("compare a.toml b.toml --variant base", "two design files, or else --variant"),
        ("check --variant gritty --variant base", "unknown variant"),
        ("fight Brick --a Blaster", "give A once"),
        ("fight Brick Blaster --trace --across Brick.dc=1,2", "no across"),
    ],
)
def test_bad_input_exits_2_and_names_its_cause(hitlab, command, cause):
    code, out, err = hitlab(command)
    assert (code, out) == (2, "") and cause in err


def test_every_help_has_an_example_that_runs(hitlab):
    groups = ("sweep", "survive", "explain")
    commands = ["init", "tune", "compare", "check", "audit", "fight", *groups]
    commands += [f"{group} {system}" for group in groups for system in ("classified", "hero")]
    hitlab("init")
    for command in commands:
        example = hitlab(command, "--help").out.split("Example: hitlab ")[1].splitlines()[0]
        assert example.startswith(command) and hitlab(example).code == (command == "check")
    assert all("Example: hitlab report" in hitlab(f"{name} --help").out for name in ("", "report"))
