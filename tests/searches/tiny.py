"""A design whose fights are arithmetic: no injury matters but the one that drops."""

import sim

SHEET = "Roll,Location,Cut\n1-2,Head,16\n3,Heart,26\n4-6,Arm,1\n"
TEXT = """format = 1
[classified]
sheet = "hits.csv"
rules = { die = 6, to_hit = "skill / 20", first = "a", penalties = [0, 0, 0] }
[classified.weapons]
knife = { table = "cut", df = 1 }
axe = { table = "cut", df = 2 }
straw = { table = "cut", df = 0 }
[classified.characters]
Ann = { toughness = 3, skill = 10, weapon = "knife" }
Bob = { toughness = 3, skill = 4, weapon = "knife" }
Rat = { toughness = 1, skill = 1, weapon = "knife" }
"""
DF = {"knife": 1, "axe": 2, "straw": 0}
ANN = {"toughness": 3, "skill": 10, "weapon": "knife"}
BOB, RAT = ANN | {"skill": 4}, ANN | {"toughness": 1, "skill": 1}


def tiny(folder, more="", **changes):
    (folder / "hits.csv").write_text(SHEET)
    (folder / "design.toml").write_text(TEXT + more, "utf-8")
    return sim.load(folder, set=changes)


def drops(who, target):
    """The chance that one attack does."""
    faces = [16, 16, 26, 1, 1, 1]
    share = sum(it * DF[who["weapon"]] > 5 * target["toughness"] for it in faces) / 6
    return min(who["skill"] / 20, 1) * share


def wins(who, enemy, count=1):
    """Acting first, against that many, within 100 rounds."""
    hit, missed = drops(who, enemy), 1 - drops(enemy, who)
    standing, won = {count: 1.0}, 0
    for _ in range(100):
        won += hit * standing.get(1, 0)
        standing = {
            n: (standing.get(n, 0) * (1 - hit) + standing.get(n + 1, 0) * hit) * missed**n
            for n in range(1, count + 1)
        }
    return won
