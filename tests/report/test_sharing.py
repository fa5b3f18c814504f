"""What stays out of a page that is passed on.

LibreOffice saved the corsairs workbooks. They hide a table, a row, a tab and a column of notes on
each other tab, and have comments. Every such text says SECRET.
"""

import html
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

import sim
from sim.bench.results.answers import report_bytes
from sim.bench.work.workspace import Workspace
from sim.cli import run
from tests.report.designs import CLASSIFIED, character
from tests.report.test_report import words
from tests.tables.making import SAMPLES, rewritten, workbook

pytestmark = pytest.mark.usefixtures("undrawn")

TEXT = f"""format = 1
[classified]
sheet = "BOOK#Hits"
weapons_sheet = "BOOK#Arms"
toughness = 4
cool = 0
rules.die = "2d6"
[hero]
sheet = "BOOK#Supers"
rules.hit_locations = true
{character("Ann", "3d6")}"""
D6 = f"{CLASSIFIED.replace('locations.csv', 'book.xlsx')}toughness = 4\ncool = 0\nrules.die = 6\n"
HITS = [["d6", "Location", "Cut", "Notes"], ["1-2", "Head", 5, "SECRET"], ["3-6", "Body", 2]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (made := tmp_path / "jo.smith" / "my plans").mkdir(parents=True)
    return made


@pytest.fixture(params=["corsairs.xlsx", "corsairs.ods"])
def corsairs(request, folder):
    shutil.copy(SAMPLES / request.param, folder)
    (folder / "design.toml").write_text(TEXT.replace("BOOK", request.param))
    return folder / "design.toml"


def with_book(folder, edit=None, text=D6, **tabs):
    (folder / "book.xlsx").write_bytes(workbook(edit, **tabs or {"Hits": HITS}))
    (folder / "design.toml").write_text(text)
    return folder / "design.toml"


def page_of(design, name="page.html", **keywords):
    return sim.write_report(design, name, trials=9, **keywords).read_text("utf-8")


def assert_only_what_shows(page):
    assert not re.search("SECRET|GM notes|Twist|Plot|hidden]|jo.smith|my plans", page)
    assert all(text in page for text in ("Dazed", "Drops the blade: -3", "Notched", "Resist at 4"))


@pytest.mark.parametrize(("name", "handout"), [("r.html", False), ("h.md", True)])
def test_hidden_text_comments_and_folders_stay_out(corsairs, name, handout, caplog):
    assert_only_what_shows(page_of(corsairs, name, handout=handout))
    assert 'under "GM notes" and "2DI effect" is left out' in caplog.text


def test_hidden_ratings_and_rolls_count(corsairs):
    design = sim.load(corsairs)
    assert list(design.ratings["cut"].values()) == [6, 4, 5, 5, 3]
    hit = sim.classified.sweep(design, table="bash", df=1, exact=True)
    assert hit["p_1di"].item() == pytest.approx((3 + 4) / 36)  # the head, and the hidden belly


def test_a_saved_copy_keeps_the_hidden_text_and_keeps_it_hidden(corsairs):
    sim.save(sim.load(corsairs).with_df("cutlass", 5), "copy")
    sim.save(sim.load("copy"), "again")
    saved = "".join(path.read_text("utf-8-sig") for path in Path("again").glob("*.csv"))
    assert saved.count("SECRET") == 7 and "GM notes [hidden]," in saved
    assert_only_what_shows(page_of("again", handout=True))


def test_the_benchs_download(corsairs):
    design = Workspace(corsairs).draft.whole_design()
    assert_only_what_shows(report_bytes(design, handout=True).decode())


def test_heros_printed_notes_have_no_old_result(corsairs):
    page = page_of(corsairs, handout=True, set={"helm.STUNx": 5})
    assert "Resist at" not in page and "(out of date)" in page


def test_a_hidden_tabs_notes_show_only_if_the_design_names_it(folder):
    def hide(tab):
        tab.sheet_state = "hidden"
        tab.parent.active = 1

    design = with_book(folder, hide, Vault=HITS, Cover=[["Corsairs"]])
    page = page_of(sim.load(design, sheet=folder / "book.xlsx"))
    assert "Head" in page and not re.search("SECRET|Vault", page)
    design.write_text(D6.replace("book.xlsx", "book.xlsx#Vault"))
    assert "SECRET" in page_of(design, handout=True)


def test_a_column_hidden_in_one_half_of_a_table(folder):
    def hide(tab, column="H"):
        tab.column_dimensions[column].hidden = True

    halves = [HITS[0] * 2, ["1-2", "Head", 5, "Dazed", "3-6", "Body", 2, "SECRET"]]
    page = page_of(with_book(folder, hide, Hits=halves), handout=True)
    assert "Dazed" in page and "SECRET" not in page
    with pytest.raises(sim.InputError, match="column F, which is hidden"):
        page_of(with_book(folder, lambda tab: hide(tab, "F"), Hits=halves), handout=True)


def test_a_header_in_a_hidden_row(folder):
    def hide(tab):
        tab.row_dimensions[2].hidden = True

    rows = [HITS[0], [None, None, None, "SECRET", "SECRET too"], ["1-6", "Head", 5, "a", "b"]]
    assert "SECRET" not in page_of(with_book(folder, hide, Hits=rows), handout=True)


def test_text_under_a_merged_cell(folder):
    design = with_book(folder, Hits=[[*HITS[0], "More"], ["1-6", "Head", 5, "Limps", "SECRET"]])
    book, merge = folder / "book.xlsx", b'<mergeCell ref="D2:E2"/></worksheet>'
    saved = rewritten(book.read_bytes(), "sheet1.xml", lambda x: x.replace(b"</worksheet>", merge))
    book.write_bytes(saved)
    page = page_of(design, handout=True)
    assert "Limps" in page and "SECRET" not in page


def test_hidden_names_are_refused_until_the_design_names_their_column(folder):
    def hide(tab):
        tab.column_dimensions["B"].hidden = True

    design = with_book(folder, hide)
    with pytest.raises(sim.InputError, match="column B, which is hidden") as refusal:
        page_of(design, handout=True)
    with pytest.raises(sim.InputError, match="a copy would show names"):
        sim.save(sim.load(design), "copy")
    design.write_text(D6 + re.search("`(.*)`", str(refusal.value))[1])
    assert "Head" in page_of(design, handout=True)


def test_so_are_the_hidden_names_of_weapons(folder):
    def hide(tab):
        tab.column_dimensions["A"].hidden = True

    arms = [["Weapon", "Name", "Table", "DF"], ["SECRET", "Oar", "Cut", 2]]
    design = with_book(folder, hide, f'{D6}weapons_sheet = "book.xlsx"', Arms=arms, Hits=HITS)
    with pytest.raises(sim.InputError, match='"Arms": the names are in column A'):
        page_of(design, handout=True)


def test_and_a_hidden_tab_of_weapons_until_it_is_named(folder):
    def hide(tab):
        tab.sheet_state = "hidden"
        tab.parent.active = 1

    arms = [["Weapon", "Table", "DF"], ["Doom blade", "Cut", 2]]
    design = with_book(folder, hide, f'{D6}weapons_sheet = "book.xlsx"', Arms=arms, Hits=HITS)
    with pytest.raises(sim.InputError, match=r"`weapons_sheet`, as in book\.xlsx#Arms"):
        page_of(design, handout=True)
    design.write_text(f'{D6}weapons_sheet = "book.xlsx#Arms"')
    assert "Doom blade" in page_of(design, handout=True)


def test_what_another_sheet_leaves_out_is_named_without_its_file(corsairs, folder):
    (folder / "draft.csv").write_text("2d6,Where,Bash\n2-12,Hull,3")
    page = sim.write_report(corsairs, "r.html", sheet=folder / "draft.csv", trials=9)
    assert "this sheet lacks: Cutlass." in words(page) and "jo.smith" not in page.read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell's quoting")
@pytest.mark.parametrize("relative", [False, True])
@pytest.mark.parametrize("drafts", ["my plans", "drafts"])
def test_commands_name_no_folder_and_work_where_they_say(folder, monkeypatch, relative, drafts):
    design, sheet = with_book(folder), folder.with_name(drafts) / "new.csv"
    sheet.parent.mkdir(exist_ok=True)
    sheet.write_text("d6,Location,Cut\n1-6,Keel,3")
    given = [os.path.relpath(path) if relative else path for path in (design, sheet)]
    page = html.unescape(page_of(given[0], sheet=given[1]))
    assert not re.search("jo.smith|my plans|drafts", page)
    where, command = re.search(r"\(([^(]*)\): <code>hitlab (report .*?)</code>", page).groups()
    assert where.startswith("in the design's folder")
    assert ("in place of FOLDER" in where) == (drafts == "drafts")
    monkeypatch.chdir(folder)
    assert run([word.replace("FOLDER", str(sheet.parent)) for word in shlex.split(command)]) == 0
    assert "Keel" in words(folder / "reports" / "balance.html")
