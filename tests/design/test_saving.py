import os

import pytest

import sim
from sim.core import writes
from tests.design.test_loading import FROZEN


def test_init_writes_the_starter_and_never_overwrites(starter, tmp_path):
    path = sim.init(tmp_path / "new" / "game")
    assert sim.load(path) == starter
    path.unlink()
    path.with_name("locations.csv").write_text("mine")
    with pytest.raises(sim.InputError, match="never overwritten"):
        sim.init(path.parent)
    assert [each.read_text() for each in path.parent.iterdir()] == ["mine"]


@pytest.mark.parametrize("source", [None, FROZEN])
def test_a_saved_design_opens_as_it_was_with_its_comments(tmp_path, source):
    design = sim.load(source)
    edited = design.with_df(next(iter(design.weapons)), 3).with_rating("head", "blunt", 9)
    edited = edited.with_switch("ties", "upper").with_switch("never_down", ["head"])
    path = sim.save(edited, tmp_path)
    assert sim.load(path) == edited
    comments = [line for line in design.text.splitlines() if line.startswith("#")]
    assert comments and set(comments) <= set(path.read_text("utf-8").splitlines())


@pytest.mark.parametrize(
    "text",
    [
        '[Classified]\nSheet = "{}"\n[Classified.Weapons.Club]\ntable = "blunt"\nDF = "x2"\n',
        'classified.sheet = "{}"\nclassified.weapons.club = { table = "blunt", df = 2 }\n',
        'classified = { sheet = "{}", weapons = { club = { table = "blunt", df = 2 } } }\n',
        '[classified.weapons.club]\ntable = "blunt"\ndf = 2\n[hero]\n[classified]\nsheet = "{}"\n',
        '[classified]\nsheet = "{}"\nweapons.club = {\n  table = "blunt",\n  df = 2,\n}\n',
        '[classified]\nsheet = "{}"\n[classified.weapons.club]\ntable = "blunt"\ndf = 2\u00a0\n',
        '[classified]\nsheet = "{}"\n[hero]\n[classified.weapons]\n'
        'club = { table = "blunt", df = 2 }\n[classified]\ncool = 1\n',
    ],
    ids=["any case", "dotted", "inline", "out of order", "TOML 1.1", "pasted", "a heading twice"],
)
def test_every_toml_layout_takes_an_edit(write_design, tmp_path, text):
    text = "format = 1\n" + text.replace("{}", "locations.csv")
    edited = (
        sim.load(write_design(text=text + "# keep me")).with_df("club", 4).with_switch("min_df", 2)
    )
    again = sim.load(sim.save(edited.with_switch("stunned_dcv", "half"), tmp_path / "out"))
    assert "# keep me" in again.text
    assert again.classified == edited.classified and again.hero.played().rules.stunned_dcv == "half"


def test_a_new_line_goes_above_the_next_headings_comment(write_design, tmp_path):
    text = 'format = 1\n[classified]\nsheet = "locations.csv"\n[classified.rules]\n'
    rest = '\n# The other game.\n[hero]\nedition = "6e"\n'
    edited = sim.load(write_design(text=text + rest)).with_switch("min_df", 2)
    assert sim.save(edited, tmp_path / "out").read_text("utf-8") == f"{text}min_df = 2\n{rest}"


@pytest.mark.parametrize("trouble", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_old_files_and_no_drafts(tmp_path, monkeypatch, trouble):
    def fail(_):
        raise trouble

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((KeyboardInterrupt, sim.InputError), match=r"^$|no space left"):
        writes.write_files({tmp_path / "a": b"new", tmp_path / "b": b"new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old"}


def test_a_comment_outlasts_the_value_that_it_stood_beside(write_design, tmp_path):
    text = 'format = 1\nclassified.sheet = "locations.csv"\n'
    text += "[variants.v.shin]  # too weak\nblunt = 5  # from playtest 3\n"
    saved = sim.save(sim.load(write_design(text=text), variant="v"), tmp_path / "out")
    assert saved.read_text("utf-8").endswith("\n# too weak\n# from playtest 3\n")
    assert sim.load(saved).ratings["blunt"]["shin"] == 5


def test_a_long_text_may_end_in_what_looks_like_a_comment(write_design, tmp_path):
    text = 'format = 1\nnote = """Draft\n#2"""\n[classified]\nsheet = "locations.csv"\n'
    edited = sim.load(write_design(text=text)).with_value("min_df", 0)
    assert sim.save(edited, tmp_path / "out").read_text("utf-8").startswith(text)
