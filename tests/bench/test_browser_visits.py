"""Every pane, fold, menu, view and figure that the page offers, on designs of several shapes."""

from pathlib import Path

from playwright.sync_api import expect

import sim
from tests.bench import wounds
from tests.bench.cellar import RENAMED, TEXT, write
from tests.bench.driving import Designer, bench
from tests.bench.file_words import FILE_WORDS
from tests.design import alley
from tests.tables.making import workbook

VISITING = Path(__file__).with_name("visiting.js").read_text("utf-8")


def visit(user, what):
    """What each of them showed, by its name."""
    user.page.evaluate(VISITING)
    seen = user.page.evaluate(f"visit.{what}()")
    for name, each in seen.items():
        labels = [label for _, menu in each["menus"] for label in menu]
        assert all(isinstance(label, str) for label in labels), name
        for words in (*each["words"].splitlines(), *labels, *each.get("pictures", ())):
            assert not FILE_WORDS.search(words), name
        assert not each.get("faults"), name
    return seen


def visit_all(user):
    panes, views = visit(user, "panes"), visit(user, "views")
    user.button("New goal").first.click()
    return panes, views, visit(user, "goalForms")


def menu(seen, label):
    return next(options for name, options in seen["menus"] if name == label)


def test_five_degrees_on_3d6(context, tmp_path):
    sheet = "3d6,Where,Blunt,Sharp\n3-7,Head,7,6\n8-10,Torso,4,5\n11-13,Arms,3,3\n14-18,Legs,2,4"
    text = TEXT.replace("rules.die = 20", 'rules = { die = "3d6", thresholds = [1, 2, 3, 4, 6] }')
    write(tmp_path, text + RENAMED.split("[hero.")[0], sheet)
    with bench(tmp_path) as server:
        panes, views, goals = visit_all(Designer(context, server.address))
    assert {"Sheets", "Effects", "Weapons", "Armor", "Tune", "Changes"} < set(panes)
    assert menu(panes["Characters"], "Armor") == ["none", "hat"]
    assert any("5DI" in title for title in views["Map"]["pictures"])
    assert len(goals) == 3 and "Chance of a 5DI" in menu(goals["Classified: one hit"], "Figure")


def test_hero_alone(context, tmp_path):
    cast = "[hero.characters" + alley.TEXT.split("[hero.characters", 1)[1].split("[[goals]]")[0]
    scene = '[[scenes]]\nname = "Roof"\nsystem = "hero"\na = "Ox"\nb = "Dr. No"\n'
    scene += "[[goals]]" + alley.TEXT.split("[[goals]]")[2].split("[variants")[0]
    (tmp_path / "design.toml").write_text(
        f"format = 1\nhero.rules.hit_locations = true\n{cast}{scene}"
    )
    with bench(tmp_path) as server:
        panes, views, goals = visit_all(Designer(context, server.address))
    assert "Weapons" not in panes and {"Duels", "HERO scenes"} < set(views) and len(goals) == 4
    assert menu(panes["Rules"], "Edition") == ["classic (the default)", "classic", "5e", "6e"]


def test_a_workbook_with_lists_on_its_tabs(context, tmp_path):
    hits = [["d20", "Where", "Blunt", "Sharp", "2DI"], ["1-4", "Head", 7, 6, "<b>Dazed</b>"]]
    book = workbook(
        Hits=[*hits, ["5-20", "胴, low", 3, 4, "$x$ v1.2"]],
        Weapons=[["Weapon", "Table", "DF"], ["pipe", "blunt", 2], ["knife", "sharp", 4]],
        Effects=[["Effect", "Penalty"], ["<b>Dazed</b>", 2], ["$x$ v1.2", 1]],
        Cast=wounds.CAST,
    )
    tabs = {"sheet": "Hits", "weapons_sheet": "Weapons", "effects_sheet": "Effects"}
    named = "".join(f'{key} = "book.xlsx#{tab}"\n' for key, tab in tabs.items())
    text = f'format = 1\n[classified]\nrules.die = 20\n{named}characters_sheet = "book.xlsx#Cast"'
    goal = '[[goals]]\nname = "Dazing"\nmetric = "p_effect"\neffect = "<b>Dazed</b>"\nmax = 0.5'
    write(tmp_path, text + wounds.SCENE + goal, book, "book.xlsx")
    with bench(tmp_path) as server:
        panes, _, _ = visit_all(Designer(context, server.address))
    assert len(menu(panes["Sheets"], "Sheet")) == 4
    assert menu(panes["Characters"], "Weapon") == ["pipe", "knife"]


def test_the_starter_with_a_fourth_degree_added(context, tmp_path):
    sim.init(tmp_path)
    with bench(tmp_path) as server:
        user = Designer(context, server.address)
        user.tab("Rules")
        user.type_in("Thresholds", "1, 3, 5, 7")
        expect(user.page.locator(".status")).to_have_text("1 unsaved change")
        assert any("4DI" in title for title in visit(user, "views")["Map"]["pictures"])


def test_a_click_on_a_fault_goes_to_its_field(context, tmp_path):
    text = (TEXT + RENAMED).replace('"2 Thug"', '"2 Thugs"').replace('"50%"', '"half"')
    text = text.replace('"pipe, knife"', '"pipe, knive"').replace("top = 1", 'top = "x"')
    write(tmp_path, text)
    with bench(tmp_path) as server:
        user = Designer(context, server.address)

        def follow(way, faults):
            # The list is made anew once a fault is mended, and a click on the old one is lost.
            expect(user.page.locator(".message.fault").get_by_role("link")).to_have_count(faults)
            user.page.get_by_role("link", name=way, exact=True).click()
            focused = user.page.locator(".q-field:focus-within .q-field__label")
            expect(focused).to_have_text(way.split(", ")[-1])

        follow("Scenes, The stairs, Second side", 4)
        user.type_in("Second side", "2 Thug")
        follow("Tune, Locked weapons", 3)
        user.pick("Locked weapons", "knive")
        follow("Armor, hat, top", 2)
        user.type_in("top", "2")
        user.type_in("Location or group", "legs")
        expect(user.page.locator(".refusal")).to_contain_text(
            'both "Location or group" and "Points"'
        )
        follow("Goals, A knife seldom ends it, At most", 1)
        user.type_in("At most", "50%")
        user.button("Keep this goal").click()
        expect(user.page.locator(".message.fault")).to_have_count(0)

        user.tab("Sheets")
        user.type_in_cell("D5", "x")
        user.tab("Rules")
        user.page.locator(".message.fault").get_by_role("link", name="hits.csv").click()
        expect(user.cell("D5")).to_be_focused()

        user.button("Light or dark").click()
        user.go_to(server.address)
        expect(user.page.locator(".pane")).to_have_css("background-color", "rgb(35, 34, 38)")
