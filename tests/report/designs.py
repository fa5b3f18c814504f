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
