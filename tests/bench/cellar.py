"""A design that is not the starter: a d20, one game, and a sheet with a title and semicolons."""

from sim.bench.work import editing
from sim.bench.work.differences import differences
from sim.bench.work.workspace import STILL, Workspace
from sim.tables.cells.worksheet import place_at

SHEET = """\
Hit locations (draft 2);;;
d20;Body part;Blunt;Sharp
1-2;Head;7;6
3-10;Torso;4;5
11-16;Arms;3;3
17-20;Legs;2;4
"""
TEXT = """\
# Fights in a cellar.
format = 1
name = "Cellar"

[classified]
sheet = "hits.csv"
toughness = "3-6"
rules.die = 20  # the only die that we own

[classified.weapons]
pipe = { table = "blunt", df = 3, df_range = "2-4" }  # lead
knife = { table = "sharp", df = 4 }

# The cast.
[classified.characters.Ann]
toughness = 5
skill = 12
weapon = "knife"
cool = 2

# He comes in numbers.
[classified.characters.Thug]
toughness = 3
skill = 8
weapon = "pipe"
down_at = 2

[[scenes]]
name = "The stairs"
a = "Ann"
b = "2 Thug"

# What I meant.
[[goals]]
name = "A pipe always hurts"
weapon = "pipe"
metric = "p_0di"
max = "0%"

# Not too deadly.
[[goals]]
name = "A knife seldom ends it"
weapon = "knife"
toughness = 4
metric = "p_3di"
max = "50%"
"""
# More things that use names, to follow TEXT.
RENAMED = """
[classified.groups]
top = ["head", "arms"]
most = ["top", "torso"]
[classified.armor]
hat = { top = 1 }
[classified.tune]
lock_weapons = "pipe, knife"
free = { "Thug.skill" = "6-9" }
[variants.mean]
pipe.df = 4
"Thug.armor" = "hat"
"top.blunt" = 5
[hero.characters.Thug]
attack = "8d6"
stun = 9
body = 9
con = 9
pd = 9
ed = 9
rec = 9
spd = 2
dex = 9
ocv = 3
dcv = 3
[[scenes]]
name = "Mirror"
system = "hero"
a = "Thug"
b = "Thug"
"""
BOOK = [["From", "To", "Location", "Blunt", "Sharp"], [1, 2, "Head", 7, 6], [3, 20, "Body", 2, 5]]
PIPE = ("classified", "weapons", "pipe")


def write(folder, text=TEXT, sheet=SHEET, name="hits.csv"):
    for file, content in (("design.toml", text), (name, sheet)):
        (folder / file).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / "design.toml"


def rewrite(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))


class Work(Workspace):
    """With short ways to edit."""

    def set(self, *keys, to):
        self.make(editing.value_set(self.draft, keys, to, keys[-1]))

    def type(self, tab=0, **cells):
        typed = {place_at(address): str(text) for address, text in cells.items()}
        self.make(editing.cells_typed(self.draft, [*self.draft.tabs.values()][tab], typed))

    def take_back(self, number):
        self.drop(differences(self.draft)[number])

    @property
    def changes(self):
        return [each.words for each in differences(self.draft)]

    def settle(self):
        for _ in range(STILL + 1):
            self.follow()

    @property
    def design(self):
        assert self.draft.design, self.draft.loaded.faults
        return self.draft.design
