"""Designs that a report must suit, as the `text` and `sheet` of the `write_design` fixture."""

CLASSIFIED = 'format = 1\n[classified]\nsheet = "locations.csv"\n'
STATS = "stun = 30\nbody = 9\ncon = 15\npd = 8\ned = 8\nspd = 3\ndex = 12\nocv = 5\ndcv = 5\n"
TABLES = ("Bludgeoning and crushing", "Piercing", "Energy")


def character(name, attack, rec=6):
    return f'[hero.characters."{name}"]\nattack = "{attack}"\nrec = {rec}\n{STATS}'


def _large():
    rows = (
        f"{n},{'Upper left shoulder blade and collarbone' * (n % 5 == 0)} spot {n},"
        f"{1 + n % 8},{2 + n % 5},{1 + n * n % 7}"
        for n in range(1, 31)
    )
    weapons = (
        f'"{"Ceremonial two-handed war hammer of the north" * (n % 4 == 0)} mark {n}" = '
        f'{{ table = "{TABLES[n % 3]}", df = {1 + n % 10}, df_range = "1-10" }}\n'
        for n in range(40)
    )
    cast = (
        character(f"{'Doctor Extraordinarily Long-Winded' * (n == 2)} No {n}", f"{5 + n}d6")
        for n in range(13)
    )
    goal = '[[goals]]\nname = "{}"\ndf = 4\ntoughness = 5\nmetric = "p_2di_plus"\n{} = "50%"\n'
    goals = goal.format("Unbroken" * 12, "min") + goal.format("Mild", "max").replace("50", "40")
    text = f"{CLASSIFIED}rules.die = 30\n[classified.weapons]\n{''.join([*weapons, *cast])}{goals}"
    return {"text": text, "sheet": "\n".join([f"Roll,Location,{','.join(TABLES)}", *rows])}


DESIGNS = {
    "large": _large(),
    "empty": {"text": "format = 1"},
    "d20": {
        "text": f"{CLASSIFIED}toughness = 3\ncool = 0\nrules = {{ die = 20, cool_per_df = 100 }}",
        "sheet": "d20,Area,Hurt,3DI effect\n1-4,Head,6,Out cold\n5-20,Body,3,",
    },
    "harmless": {
        "text": CLASSIFIED + character("A", "0d6+1", 0) + character("B", "0d6+1", 0),
        "sheet": "Roll,Location,Hurt\n1-100,Body,0",
    },
    "hero only": {
        "text": 'format = 1\n[hero]\nedition = "6e"\nrules.stunned_dcv = "zero"\n'
        + character("Titan", "40d6")
        + '[[goals]]\nname = "Soft"\nsystem = "hero"\ndc = 20\nmetric = "p_ko"\nmax = 0\n'
    },
}


def _many_effects():
    """Every hit is a 1DI. Effect 0 is in no cell, and the others are in the 1DI of a row each."""
    names = [f"Staggers back, shrieking and clutching at the wound {n}" for n in range(60)]
    cells = [*names[1:], names[40]]
    rows = (
        f'{n},Spot {n},6,"{cell}"' + f',"{names[n // 9 + 1]}"' * 5
        for n, cell in enumerate(cells, 1)
    )
    keys = {58: "down_after = 2", 59: f'also = ["{names[58]}"]'}
    effects = "".join(f'"{name}" = {{ {keys.get(n, "")} }}\n' for n, name in enumerate(names))
    weapons = "".join(f'"Thing {n}" = {{ table = "hurt", df = 1 }}\n' for n in range(30))
    return {
        "text": f"{CLASSIFIED}toughness = 5\nrules.die = 60\n"
        f"[classified.weapons]\n{weapons}[classified.effects]\n{effects}",
        "sheet": "\n".join(["Roll,Location,Hurt,1DI,0DI,2DI,2DI hurt,3DI,3DI hurt", *rows]),
    }


MANY_EFFECTS = _many_effects()
# Every attack hits and slays, so the side that acts first wins unhurt.
ONE_SHOT = {
    "text": f"""{CLASSIFIED}toughness = 1
cool = 0
rules = {{ die = 6, to_hit = 1 }}
weapons.gun = {{ table = "hurt", df = 30 }}
effects = {{ Slain = {{ down = true }}, Winded = {{ loses = 1 }} }}
characters.Ann = {{ toughness = 1, skill = 9, weapon = "gun" }}
[[scenes]]
name = "Ambush"
a = "Ann"
b = "Ann"
first = "a"
[[scenes]]
name = "Trap"
a = "Ann"
b = "Ann"
first = "b"
""",
    "sheet": "d6,Location,Hurt,1DI,3DI\n1-6,Body,1,Winded,Slain",
}
