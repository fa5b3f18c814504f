"""Designs in which everything that can use a name does so."""

import json

from tests.bench.wounds import as_csv

PLAIN = {
    "head": "Head", "chest": "Chest", "hand": "hand", "blunt": "Blunt", "sharp": "Sharp",
    "pipe": "pipe", "knife": "knife", "axe": "axe", "hat": "hat", "top": "top", "most": "most",
    "dead": "Dead", "sore": "Sore", "maimed": "Maimed", "ann": "Ann", "thug": "Thug",
    "boss": "Boss", "stairs": "The stairs", "raid": "The raid",
}  # fmt: skip
ODD = PLAIN | {
    "head": "Head, top", "chest": "2.5", "blunt": "v1.2", "sharp": "Non-lethal", "pipe": "head",
    "knife": "head, 2", "axe": ".45", "hat": "a + b", "top": "head", "most": "出血",
    "dead": "Out, cold", "sore": "Out", "maimed": "<b>$x$</b>", "ann": "Now then",
    "thug": "Agent 7", "boss": "Agent 7 + dog", "stairs": "1, 2", "raid": "1",
}  # fmt: skip
_SHEET = [
    ["Rolls", "Location", "{blunt}", "{sharp}", "2DI", "3DI", "3DI {sharp}"],
    ["1-2", "{head}", 7, 6, "{sore}", "{dead}", ""],
    ["3-9", "{chest}", 4, 5, "", "{sore}; {maimed}", "{dead}"],
    ["10-12", "Left {hand}", 3, 2, "{sore}", "{maimed}", ""],
    ["13-15", "Right {hand}", 3, 4, "", "{maimed}", ""],
    ["16-20", "{chest}", 2, 3, "", "", ""],
]
_LISTS = {
    "weapons": [
        ["Weapon", "Table", "DF"],
        ["{pipe}", "{blunt}", 3],
        ["{knife}", "{sharp}", 4],
        ["{axe}", "{sharp}", 6],
    ],
    "effects": [
        ["Name", "Down", "Penalty", "Also"],
        ["{dead}", "yes", 0, "{sore}; {maimed}"],
        ["{sore}", "no", 2, ""],
        ["{maimed}", "no", 4, ""],
    ],
    "characters": [
        ["Name", "Weapon", "Toughness", "Skill", "Armor"],
        ["{ann}", "{knife}", 5, 12, "{hat}"],
        ["{thug}", "{pipe}", 3, 8, ""],
        ["{boss}", "{axe}", 6, 9, ""],
    ],
}
_IN_FILE = """
[classified.weapons]
<pipe> = { table = <blunt>, df = 3 }  # lead
<knife> = { table = <sharp>, df = 4 }
<axe> = { table = <sharp>, df = 6 }
[classified.effects]
<dead> = { down = true, also = "{sore}; {maimed}" }
<sore> = { penalty = 2 }
<maimed> = { penalty = 4 }
[classified.characters]
<ann> = { weapon = <knife>, toughness = 5, skill = 12, armor = <hat> }
<thug> = { weapon = <pipe>, toughness = 3, skill = 8 }
<boss> = { weapon = <axe>, toughness = 6, skill = 9 }
"""
_CLASSIFIED = """format = 1
[classified]
sheet = "hits.csv"
tables = [<blunt>, <sharp>]
columns = { location = "Location" }
toughness = 4
LISTS
[classified.rules]
die = 20
never_down = "{hand}, {chest}"
[classified.groups]
<top> = [<head>, <chest>]
<most> = [<top>, <hand>]
[classified.armor.<hat>]
<head> = 2  # felt
<hand> = 1
[classified.tune]
lock_locations = [<head>]
lock_weapons = "{pipe}, {axe}"
together = [[<hand>], [<head>, <chest>]]
order = [[<pipe>, <knife>, <axe>]]
location_order = [[<chest>, <head>]]
free = { "{thug}.skill" = "6-9", "{sore}.penalty" = "0-4" }
[variants.mean]
<pipe>.df = 4  # heavier
<top>.<blunt> = 5
"classified.{hand}.{sharp}" = 1
"{thug}.armor" = <hat>
"{boss}.weapon" = <knife>
"{sore}.also" = [<maimed>]
never_down = [<head>]
[[scenes]]
name = <stairs>
a = <ann>
b = "2 {thug}"
[[scenes]]
name = <raid>
a = "{ann} + {thug}"
b = "1-2 {thug} then {boss}"
"""
_CLASSIFIED_GOALS = {
    "one": 'weapon = <pipe>\nlocation = <hand>\nmetric = "p_2di_plus"',
    "list": 'weapon = "{knife}, {axe}"\narmor = <hat>\nover = "average"\nmetric = "p_3di"',
    "versus": 'table = <sharp>\ndf = 3\nlocation = <most>\nversus = <head>\nmetric = "p_3di"',
    "versus weapon": 'weapon = <axe>\nversus = { weapon = <pipe> }\nmetric = "p_3di"',
    "effect": 'weapon = <axe>\nlocation = [<chest>]\neffect = <dead>\nmetric = "p_effect"',
    "survive": 'question = "survive"\nweapon = <pipe>\ncool_pool = 0\nmetric = "mean_attacks"',
    "scene": 'question = "scene"\nscene = <stairs>\nmetric = "p_win_a"',
    "every scene": 'question = "scene"\nmetric = "p_win_a"',
    "sides": 'question = "scene"\na = <boss>\nb = "{ann} + 2x {thug}"\nmetric = "p_win_a"',
}
_HERO_SHEET = [
    ["3d6", "Location", "STUNx", "N STUN", "BODYx"],
    ["3-5", "Head", 5, 2, 2],
    ["6-8", "Left arm", 2, 1, 1],
    ["9-13", "Chest, upper", 3, 1, 1],
    ["14-18", "Right arm", 1, 1, 1],
]
_HEROES = [
    ["Name", "Attack", "STUN", "BODY", "CON", "PD", "ED", "REC", "SPD", "DEX", "OCV", "DCV",
     "Armor"],
    ["Dr. No, Jr", "9d6", 30, 9, 15, 9, 9, 5, 3, 12, 6, 5, "head = 6; arm = 2; 9-10 = 1"],
]  # fmt: skip
_HERO = """format = 1
[hero]
sheet = "hits.csv"
characters_sheet = "heroes.csv"
rules.hit_locations = true
tune.free = { "Brick.stun" = "30-50" }
[hero.characters.Brick]
attack = "12d6"
stun = 40
body = 10
con = 20
pd = 15
ed = 15
rec = 8
spd = 3
dex = 14
ocv = 6
dcv = 4
armor = { "chest, upper" = 3 }
[variants.soft]
"head.STUNx" = 3
"Dr. No, Jr.pd" = 2
[[scenes]]
name = "Roof"
system = "hero"
a = "Brick"
b = "2 Dr. No, Jr"
"""
_HERO_GOALS = {
    "hit": 'system = "hero"\nattack = "8d6, Brick"\ntarget = "Dr. No, Jr"\nlocation = "head"\n'
    'versus = "chest, upper"\nmetric = "p_stunned"',
    "anywhere": 'system = "hero"\nattack = "Brick"\ntarget = "all"\nmetric = "p_stunned"',
    "duel": 'question = "fight"\na = "Brick"\nb = "Dr. No, Jr"\nmetric = "p_win_a"',
    "roof": 'system = "hero"\nquestion = "scene"\nscene = "Roof"\nmetric = "p_win_a"',
}


def _filled(text, names):
    for key, name in names.items():
        text = text.replace(f"<{key}>", json.dumps(name, ensure_ascii=False))
        text = text.replace(f"{{{key}}}", name)
    return text


def _write(folder, text, goals, sheets, names):
    text += "".join(f'[[goals]]\nname = "{x}"\n{its}\nmin = 0\n' for x, its in goals.items())
    (folder / "design.toml").write_text(_filled(text, names), "utf-8")
    for file, rows in sheets.items():
        cells = [[_filled(str(cell), names) for cell in row] for row in rows]
        (folder / f"{file}.csv").write_text(as_csv(cells), "utf-8")
    return folder / "design.toml"


def in_file(folder, names=PLAIN):
    text = _CLASSIFIED.replace("LISTS", _IN_FILE)
    return _write(folder, text, _CLASSIFIED_GOALS, {"hits": _SHEET}, names)


def odd(folder):
    return in_file(folder, ODD)


def on_tabs(folder):
    text = _CLASSIFIED.replace("LISTS", "".join(f'{x}_sheet = "{x}.csv"\n' for x in _LISTS))
    return _write(folder, text, _CLASSIFIED_GOALS, {"hits": _SHEET, **_LISTS}, PLAIN)


def hero(folder):
    return _write(folder, _HERO, _HERO_GOALS, {"hits": _HERO_SHEET, "heroes": _HEROES}, {})
