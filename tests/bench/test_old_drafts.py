"""Each folder has a draft that the first release wrote, and in shown.json what it made of that."""

import json
import shutil
from pathlib import Path

import pytest

from sim.bench.work.differences import clashes
from tests.bench.cellar import Work

DRAFTS = Path(__file__).parents[1] / "data" / "drafts-1"


def left_behind(name, folder):
    shutil.copytree(DRAFTS / name, folder, dirs_exist_ok=True)
    (folder / ".hitlab").mkdir()
    return (folder / "draft.json").rename(folder / ".hitlab" / "design.toml.draft.json")


@pytest.mark.parametrize("name", sorted(path.name for path in DRAFTS.iterdir()))
def test_it_opens_as_the_release_showed_it_and_again_once_it_is_rewritten(tmp_path, name):
    path, shown = (
        left_behind(name, tmp_path),
        json.loads((DRAFTS / name / "shown.json").read_bytes()),
    )
    old = path.read_bytes()
    for _ in range(2):
        work = Work(tmp_path / "design.toml")
        draft, clashing = work.draft, clashes(work.draft)
        assert draft.values == shown["values"]
        assert (work.design.ratings, work.design.weapons) == (shown["ratings"], shown["weapons"])
        for (file, _), tab in draft.tabs.items():
            cells = {tab.address(at): x for at, x in draft.cells_to_type(tab).items()}
            assert cells == shown["cells"][file]
        assert [[x.mine, x.theirs] for x in clashing if not x.unplaced] == shown["clashes"]
        left_out = " ".join(x.words for x in clashing if x.unplaced)
        assert all(f" {typed}" in left_out for typed in shown["left_out"])
        assert bool(left_out) == bool(shown["left_out"])
        work.set("note", to="x")
        work.set("note", to=None)
        assert path.read_bytes() != old == path.with_suffix(".format-1.json").read_bytes()
    if "saved" in shown:
        work.save()
        assert {x: (tmp_path / x).read_text("utf-8") for x in shown["saved"]} == shown["saved"]


def test_its_edits_outlast_files_that_cannot_be_read_when_it_is_opened(tmp_path):
    path = left_behind("edits", tmp_path)
    shown, old = json.loads((tmp_path / "shown.json").read_bytes()), path.read_bytes()
    for name in ("design.toml", "hits.csv"):
        (tmp_path / name).write_text("[" if name == "design.toml" else "")
    work = Work(tmp_path / "design.toml")
    for name in ("design.toml", "hits.csv"):
        work.settle()
        assert path.read_bytes() == old
        shutil.copy(DRAFTS / "edits" / name, tmp_path)
    work.settle()
    assert (work.draft.values, work.design.ratings) == (shown["values"], shown["ratings"])
    assert not clashes(work.draft)
